/* What the files that implement gridstep_live.h share. */
#ifndef EDITING_LIVE_H
#define EDITING_LIVE_H

#include "core/bitmap.h"
#include "gridstep_live.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

/* Fails for a model, and if the cells are lost. */
bool edit_live_is_rule(const gridstep_sim *sim, gridstep_error *err);

/* The first field if there is no name. */
bool edit_live_field(gridstep_sim *sim, const char *name, int *field, gridstep_error *err);

/* A rule's census, perhaps without its hash. */
bool edit_live_count(gridstep_sim *sim, core_stats *stats, gridstep_error *err);

/* The cells of a rule's grid that can be edited. */
core_box edit_live_grid(gridstep_sim *sim);

/* Replaces a rule's cells, which are lost if that fails. */
bool edit_live_load(gridstep_sim *sim, core_rows cells, core_box box, gridstep_error *err);

/* Gives a new simulation the step and the fields of an old one, if they fit and are finite. */
bool edit_inherit_fields(sim_model_sim *heir, sim_model_sim *old, gridstep_error *err);

/* A pattern from text, or else a whole state. */
struct gridstep_clip {
    gridstep_clip_facts facts;
    size_t holds;
    bool is_state;
    core_pattern pattern;
    const core_rule *rule; /* the one that is embedded in its text, or NULL */

    uint64_t step;
    int states;         /* of a rule; 0 for a model */
    core_box live;      /* of a rule's cells, which are in one of the next two */
    core_bitmap bitmap; /* if they are dense */
    core_tiles tiles;
    core_model *model; /* a variant, of which only the names, sizes and parameters are good */
    void *fields[CORE_MAX_ARRAYS];
};

#endif
