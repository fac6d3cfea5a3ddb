/* rivers: endless terrain with real drainage.
 *
 * A coarse root level is solved for where water goes. Each finer level inherits its parent's channels, gives them
 * bends, and grows hillsides and new tributaries up from them. Every step sees a bounded distance, so any window
 * can be made alone. world.h describes the pyramid, level.c one level, and projection.c the step to a grid. */
#include "algorithm.h"
#include "rivers_presets.h"
#include "surface.h"
#include "world.h"

typedef trn_rivers_settings settings;

#define SHARE(key, member, text)                                                                                       \
    {                                                                                                                  \
        .name = (key), TRN_VALUE(REAL, settings, member), .initial = "auto", .min = 0, .max = 1, .group = "Landscape", \
        .help = (text)                                                                                                 \
    }

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Landscape"),
    {.name = "preset",
     TRN_VALUE(CHOICE, settings, preset),
     .initial = "varied",
     TRN_CHOICES(PRESET_NAMES),
     TRN_PRESETS(PRESET_TEXTS),
     .group = "Landscape",
     .help = "The kind of country. It sets each of the following that is left at auto"},
    {.name = "relief",
     TRN_VALUE(REAL, settings, relief),
     .initial = "auto",
     .min = 10,
     .max = 10000,
     .unit = "m",
     .group = "Landscape",
     .help = "About how high the highest ranges rise"},
    SHARE("land", land, "Share of the world that is above the sea"),
    {.name = "valley-spacing",
     TRN_VALUE(REAL, settings, valley_spacing),
     .initial = "auto",
     .min = 50,
     .max = 3000,
     .unit = "m",
     .group = "Landscape",
     .help = "Distance between the smallest valleys"},
    SHARE("ruggedness", ruggedness, "From rounded, soil-covered slopes to steep rock and sharp crests"),
    SHARE("mountains", mountains, "Share of the land that is high ground, and not foothills or basins"),
    SHARE("plateaus", plateaus, "Share of the land where flat-lying beds make tablelands and canyons"),
    SHARE("floodplains", floodplains, "How wide valley floors are"),
    {.name = "landmass",
     TRN_VALUE(REAL, settings, landmass),
     .initial = "auto",
     .min = 5000,
     .max = 2e6,
     .unit = "m",
     .group = "Landscape",
     .help = "About how far it is across a continent or an island"},
    {0},
};

static const trn_generator generator = {
    .width = TRN_SURFACE_WIDTH, .height = TRN_SURFACE_HEIGHT, .fill = trn_rivers_fill, .has_sea = true};

const trn_operation trn_generate_rivers = {
    .verb = "generate",
    .method = "rivers",
    .summary = "Generate endless terrain whose rivers all reach the sea",
    .help =
        "Ranges, plateaus, plains and coasts, carved by a drainage network that holds from continents down to gullies. "
        "Land is above 0 and has no pit and no flat; everything at or below 0 is water. Any cell size shows the same "
        "landscape.",
    TRN_EXAMPLES("--seed 42 --size 1024x1024 terrain.tif", "--preset alpine --res 10 --size 1024x1024 alps.tif",
                 "--preset islands --land 0.25 --res 120 --size 1024x1024 islands.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .generator = &generator},
};
