/* A cell's sum has the same terms in the same order in any window: an object adds exactly 0 outside its rim, so it
 * makes no difference which of those are skipped. */
#include "accretion_kernel.h"

#include "hash.h"
#include "simd.h"
#include "support.h"

/* Bounds are this much wider than rims, so that rounding cannot put a cell between them. */
static const double slack = 1.0001;

/* `squared` is the squared distance from the centre, in radii. */
INLINE floats profile(trn_primitive primitive, floats squared) {
    const floats inside = maximum(1 - squared, splat(0));
    if (primitive == TRN_HEMISPHERE)
        return square_root(inside);
    if (primitive == TRN_CONE)
        return maximum(1 - square_root(squared), splat(0));
    /* The rim's height times exp(decay * inside) - 1, from a series for the exponential's eighth root. */
    const floats t = inside * (float)(TRN_BELL_DECAY / 8);
    floats rise = 1 + t * (1 + t * (1.0F / 2 + t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 660))))));
    rise *= rise;
    rise *= rise;
    return (rise * rise - 1) * (float)(TRN_BELL_RIM / (1 - TRN_BELL_RIM));
}

/* How many of some rising values are below `limit`. They are about 1 / `per_unit` apart. */
INLINE int count_below(const double *values, int count, double per_unit, double limit) {
    const double guess = (limit - values[0]) * per_unit + 1;
    int found = (int)TRN_CLAMP(guess, 0, count);
    while (found > 0 && values[found - 1] >= limit)
        found--;
    while (found < count && values[found] < limit)
        found++;
    return found;
}

INLINE void add_rows(trn_primitive primitive, trn_canvas *canvas, trn_point centre, double radius, float height,
                     int top, int bottom) {
    const double reach = radius * slack, per_radius = 1 / radius;
    /* Starting on a vector's boundary lets one object's stores feed the next one's loads. */
    const int left = count_below(canvas->columns, canvas->width, canvas->per_column, centre.x - reach) & -LANES;
    const int right = count_below(canvas->columns, canvas->width, canvas->per_column, centre.x + reach);
    float across[TRN_CANVAS_STRIDE];
    for (int x = left; x < right; x += LANES)
        for (int lane = 0; lane < LANES; lane++)
            across[x + lane] = (float)((canvas->columns[x + lane] - centre.x) * per_radius);
    for (ptrdiff_t y = top; y < bottom; y++) {
        const float down = (float)((canvas->rows[y] - centre.y) * per_radius);
        float *row = canvas->cells + y * TRN_CANVAS_STRIDE;
        for (int x = left; x < right; x += LANES)
            FLOATS_AT(row + x) +=
                profile(primitive, FLOATS_AT(across + x) * FLOATS_AT(across + x) + down * down) * height;
    }
}

INLINE void add_object(trn_primitive primitive, trn_canvas *canvas, trn_point centre, double radius, float height) {
    const int top = count_below(canvas->rows, canvas->height, canvas->per_row, centre.y - radius * slack);
    const int bottom = count_below(canvas->rows, canvas->height, canvas->per_row, centre.y + radius * slack);
    if (!canvas->sheared && top < bottom)
        add_rows(primitive, canvas, centre, radius, height, top, bottom);
    for (int y = top; canvas->sheared && y < bottom; y++)
        add_rows(primitive, canvas, (trn_point){centre.x - canvas->shifts[y], centre.y}, radius, height, y, y + 1);
}

/* Uniform in the unit disc. */
INLINE trn_point point_in_disc(uint64_t hash) {
    for (;; hash = trn_hash(hash, -1)) {
        const trn_point point = {(double)(hash >> 32) * 0x1p-31 - 1, (double)(uint32_t)hash * 0x1p-31 - 1};
        if (point.x * point.x + point.y * point.y < 1)
            return point;
    }
}

/* All of an object's descendants lie within `reaches[generations]` of its radii. */
static void add_tree(trn_canvas *canvas, const trn_lineage *lineage, const double *reaches, const trn_object *object,
                     int generations) {
    const trn_point at = object->centre;
    const trn_point centre = {at.x * canvas->x_axis.x + at.y * canvas->x_axis.y,
                              at.x * canvas->y_axis.x + at.y * canvas->y_axis.y};
    const double dx = TRN_MAX(TRN_MAX(canvas->low.x - centre.x, centre.x - canvas->high.x), 0);
    const double dy = TRN_MAX(TRN_MAX(canvas->low.y - centre.y, centre.y - canvas->high.y), 0);
    const double reach = object->radius * reaches[generations];
    if (dx * dx + dy * dy > reach * reach)
        return;
    const float height = (float)(generations ? object->height : object->height * lineage->higher);
    const double radius = generations ? object->radius : object->radius * lineage->wider;
    if (TRN_MAX(dx, dy) <= radius * slack)
        switch (lineage->primitive) {
        case TRN_CONE: add_object(TRN_CONE, canvas, centre, radius, height); break;
        case TRN_HEMISPHERE: add_object(TRN_HEMISPHERE, canvas, centre, radius, height); break;
        case TRN_BELL: add_object(TRN_BELL, canvas, centre, radius, height); break;
        }
    if (generations == 0)
        return;
    const int choices = lineage->most_children - lineage->fewest_children + 1;
    const int children = lineage->fewest_children + (int)(trn_unit_interval(trn_hash(object->key, 0)) * choices);
    trn_object child = {.radius = object->radius / lineage->shrink, .height = object->height / lineage->shrink};
    for (int i = 1; i <= children; i++) {
        child.key = trn_hash(object->key, i);
        const trn_point offset = point_in_disc(child.key);
        child.centre = (trn_point){at.x + offset.x * object->radius, at.y + offset.y * object->radius};
        add_tree(canvas, lineage, reaches, &child, generations - 1);
    }
}

void TRN_KERNEL(trn_add_tree)(trn_canvas *canvas, const trn_lineage *lineage, trn_object root) {
    double reaches[TRN_DEEPEST_TREE + 1] = {slack * lineage->wider};
    for (int i = 1; i <= lineage->generations; i++)
        reaches[i] = slack + reaches[i - 1] / lineage->shrink;
    add_tree(canvas, lineage, reaches, &root, lineage->generations);
}
