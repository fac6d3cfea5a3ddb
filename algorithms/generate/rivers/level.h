/* Solving one region of one level. */
#ifndef TRN_LEVEL_H
#define TRN_LEVEL_H

#include "plot.h"

/* One thread's working memory. */
typedef struct {
    trn_fractal_work fractal;
    float planes[];
} trn_workshop;

size_t trn_workshop_bytes(void);

/* The most cells a side that one plot solves. */
int trn_level_block(const trn_world *world, int level);

/* The parent cells that a region depends on. */
trn_region trn_parent_region(const trn_world *world, int level, trn_region region);

/* Fills `land`, whose corner and size are even. Levels from the root up ignore `parent`. */
void trn_solve_level(const trn_world *world, int level, const trn_land *parent, const trn_land *land,
                     trn_workshop *shop);

#endif
