/* Octaves of gradient noise over a piece of a grid. */
#ifndef TRN_NOISE_KERNEL_H
#define TRN_NOISE_KERNEL_H

#include "cpu.h"
#include "lattice.h"

enum { TRN_NOISE_SIDE = 256, TRN_NOISE_GROUP = 8 };

typedef enum { TRN_NOISE_PERLIN, TRN_NOISE_SIMPLEX } trn_noise_kind;
typedef enum { TRN_FORM_PLAIN, TRN_FORM_RIDGED, TRN_FORM_BILLOW } trn_noise_form;

/* The cells of a piece on the generators' plane: each lies at its column's point plus its row's. */
typedef struct {
    int width, height;
    bool rotated;
    double first_column; /* in steps */
    trn_point column_step;
    double row_x[TRN_NOISE_SIDE], row_y[TRN_NOISE_SIDE];
    const float *shift_x, *shift_y; /* optional, per cell, TRN_NOISE_SIDE to a row */
} trn_noise_cells;

typedef struct {
    double frequency; /* lattice cells to a metre */
    uint64_t key;
    float amplitude[TRN_NOISE_SIDE]; /* per row: the standard deviation that it adds */
} trn_noise_octave;

typedef struct {
    trn_noise_kind kind;
    trn_noise_form form;
    bool continues; /* add to what the output holds, and not to `base` */
    float base;
    int count;
    trn_noise_octave octaves[TRN_NOISE_GROUP];
} trn_noise_group;

/* Where points fall on one axis of a lattice: the cell, modulo 2^32, and how far across it. */
typedef struct {
    uint32_t cell[TRN_NOISE_SIDE];
    float fraction[TRN_NOISE_SIDE];
} trn_noise_axis;

/* One octave's tables. The spare vectors keep the tables of different octaves in different cache sets. */
typedef struct {
    _Alignas(64) trn_noise_axis column_x, column_y, row_x, row_y;
    float row_weights[5][TRN_NOISE_SIDE + TRN_MAX_LANES];
    float terms[2][6][TRN_NOISE_SIDE + TRN_MAX_LANES]; /* of the even and of the odd lattice row in use */
} trn_noise_tables;

/* Adds the group's octaves in order. `tables` is scratch space for TRN_NOISE_GROUP of them. */
TRN_DECLARE_KERNEL(void, trn_noise_add, const trn_noise_cells *cells, const trn_noise_group *group,
                   trn_noise_tables *tables, float *out, ptrdiff_t stride);

#endif
