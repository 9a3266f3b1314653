/* What the files that implement gridstep_live.h share. */
#ifndef ENGINE_LIVE_H
#define ENGINE_LIVE_H

#include "engine/models/model_sim.h"
#include "engine/rules/rule_sim.h"
#include "gridstep_live.h"
#include "model/bitmap.h"

/* Fails for a model, and if the cells are lost. */
bool engine_live_is_rule(const gridstep_sim *sim, gridstep_error *err);

/* The first field if there is no name. */
bool engine_live_field(gridstep_sim *sim, const char *name, int *field, gridstep_error *err);

/* A rule's census, perhaps without its hash. */
bool engine_live_count(gridstep_sim *sim, model_census *census, gridstep_error *err);

/* The cells of a rule's grid that can be edited. */
model_box engine_live_grid(gridstep_sim *sim);

/* Replaces a rule's cells, which are lost if that fails. */
bool engine_live_load(gridstep_sim *sim, model_rows cells, model_box box, gridstep_error *err);

/* Gives a new simulation the step and the fields of an old one, if they fit and are finite. */
bool engine_inherit_fields(engine_model_sim *heir, engine_model_sim *old, gridstep_error *err);

/* A pattern from text, or else a whole state. */
struct gridstep_clip {
    gridstep_clip_facts facts;
    size_t holds;
    bool is_state;
    model_pattern pattern;
    const model_rule *rule; /* the one that is embedded in its text, or NULL */

    uint64_t step;
    int states;          /* of a rule; 0 for a model */
    model_box live;      /* of a rule's cells, which are in one of the next two */
    model_bitmap bitmap; /* if they are dense */
    model_tiles tiles;
    model_stencil *model; /* a variant, of which only the names, sizes and parameters are good */
    void *fields[MODEL_MOST_ARRAYS];
};

#endif
