/* The sparse plane's kernels. Each tile is stepped inside a window of its neighbours, as a small
 * grid of whichever family suits the rule. */
#ifndef FAMILIES_WINDOWS_H
#define FAMILIES_WINDOWS_H

#include "families/families.h"

/* A window reaches no further than the next tiles. */
enum { FAMILIES_MOST_WINDOW_RADIUS = 64, FAMILIES_MAX_ROUND_STEPS = 30 };

typedef struct {
    families_job job; /* for one window */
    const families_entry *family;
    families_form form;
    families_plan plan;
    uint32_t halo;
    uint32_t depth;         /* the steps in a full round */
    double work_per_cell;   /* of a large box, in the plan's units */
    uint64_t scratch_bytes; /* for one work-group */
} families_window;

/* For the rules, target and pace of `job`. False if they cannot be stepped as tiles. `forced` may
 * be NULL. */
bool families_plan_window(const families_job *job, const families_entry *forced,
                          families_window *window);

/* The program with advance_tiles. */
bool families_window_source(const families_window *window, base_text *source, gridstep_error *err);

/* The source of kernels/ops/atlas.cl. */
void families_atlas_source(const families_target *target, size_t group_size, base_text *source);

#endif
