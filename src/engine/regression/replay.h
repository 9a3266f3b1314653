/* A recording that is open, and simulations that start from its frames. */
#ifndef ENGINE_REPLAY_H
#define ENGINE_REPLAY_H

#include "engine/regression/state.h"
#include "engine/regression/trace.h"
#include "formats/recording.h"

/* Start it as {0}, and close it even after a failure. */
typedef struct {
    base_input in;
    archive *archive;
    recording recording;
    model_stencil *model; /* as it was recorded; NULL for a rule */
} engine_golden;

/* Verifies every checksum. */
bool engine_golden_open(engine_golden *golden, const char *path, gridstep_error *err);
void engine_golden_close(engine_golden *golden);

/* The same. */
typedef struct {
    gridstep_sim *sim;
    engine_trace trace;
} engine_replay;

/* Starts at a frame, with the rule or model that `changes` asks for. It has the recorded size and
 * fields, though a model may have more, and another real type. */
bool engine_replay_open(engine_replay *replay, const engine_golden *golden, size_t frame,
                        const gridstep_check_params *changes, gridstep_error *err);

/* Good until it steps. */
bool engine_replay_state(const engine_replay *replay, engine_state *state, gridstep_error *err);

/* Leaves it as {0}. */
void engine_replay_close(engine_replay *replay);

#endif
