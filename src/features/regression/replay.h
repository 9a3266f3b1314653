/* A recording that is open, and simulations that start from its frames. */
#ifndef REGRESSION_REPLAY_H
#define REGRESSION_REPLAY_H

#include "features/regression/state.h"
#include "features/regression/trace.h"
#include "formats/recording.h"

/* Start it as {0}, and close it even after a failure. */
typedef struct {
    base_input in;
    archive *archive;
    recording recording;
    core_model *model; /* as it was recorded; NULL for a rule */
} regression_golden;

/* Verifies every checksum. */
bool regression_golden_open(regression_golden *golden, const char *path, gridstep_error *err);
void regression_golden_close(regression_golden *golden);

/* The same. */
typedef struct {
    gridstep_sim *sim;
    regression_trace trace;
} regression_replay;

/* Starts at a frame, with the rule or model that `changes` asks for. It has the recorded size and
 * fields, though a model may have more, and another real type. */
bool regression_replay_open(regression_replay *replay, const regression_golden *golden,
                            size_t frame, const gridstep_check_params *changes,
                            gridstep_error *err);

/* Good until it steps. */
bool regression_replay_state(const regression_replay *replay, regression_state *state,
                             gridstep_error *err);

/* Leaves it as {0}. */
void regression_replay_close(regression_replay *replay);

#endif
