/* Recordings, and comparing saved states. Private, as gridstep_private.h is. docs/regression.md
 * says what it all means. */
#ifndef GRIDSTEP_REGRESSION_H
#define GRIDSTEP_REGRESSION_H

#include "gridstep.h"

/* ---- Comparing ---- */

typedef struct {
    bool has_tolerance;  /* without one, values of one type must have the same bits */
    double atol, rtol;   /* |got - expected| may be up to atol + rtol * |expected| */
    const char *field;   /* NULL for all */
    const char *picture; /* a PNG to write if a cell differs, or NULL */
} gridstep_compare_params;

/* One cell in two states: the expected one first. */
typedef struct {
    char field[64]; /* empty if the states have no names */
    int axes;
    int64_t cell[3];
    double values[2];
    gridstep_type types[2];
} gridstep_spot;

typedef struct {
    char mismatch[512];  /* why the cells cannot be paired; if it is not empty, the rest is 0 */
    uint64_t cells;      /* that differ by more than is allowed, summed over the fields */
    gridstep_spot first; /* of those, in reading order in the first field that has one */
    double largest;      /* difference of any cell, allowed or not; infinite for a NaN */
    gridstep_spot largest_at;
    const char *types[2]; /* NumPy's names; NULL for a rule's cells */
} gridstep_comparison;

/* Needs no device. */
bool gridstep_diff(const char *const paths[2], const gridstep_compare_params *params,
                   gridstep_warning_fn *on_warning, gridstep_comparison *result,
                   gridstep_error *err);

/* ---- Recording ---- */

enum { GRIDSTEP_RECORDING_MAX_STEPS = 10000000, GRIDSTEP_RECORDING_MAX_FRAMES = 10000 };

/* A hash has to follow each step, so the other strategies would gain nothing. */
#define GRIDSTEP_RECORDING_STRATEGY "queued"

typedef struct gridstep_recorder gridstep_recorder;

/* Starts from the simulation as it is now, and borrows it. It may take up to `steps` steps, with a
 * frame at each multiple of `every`, or where it sees fit if that is 0. The caller destroys *out,
 * even after a failure. */
bool gridstep_recorder_create(gridstep_sim *sim, uint64_t steps, uint64_t every,
                              gridstep_recorder **out, gridstep_error *err);

/* As gridstep_sim_step, which must not be called meanwhile. */
gridstep_status gridstep_recorder_step(gridstep_recorder *recorder, uint64_t steps,
                                       gridstep_progress_fn *on_progress, void *user,
                                       gridstep_error *err);

/* Once all the steps are taken. */
bool gridstep_recorder_save(gridstep_recorder *recorder, const char *path, gridstep_error *err);

/* Before the simulation. Accepts NULL. */
void gridstep_recorder_destroy(gridstep_recorder *recorder);

/* ---- Checking ---- */

typedef struct {
    gridstep_sim_params
        sim;           /* of which rule, rules_dir, set, device, strategy and warnings count */
    const char *model; /* a file or an example, in place of the recorded one; or NULL */
    gridstep_compare_params compare;
    bool update;
    /* Hears where the replay is among the recorded steps. Returns false to stop. May be NULL. */
    bool (*on_progress)(void *user, uint64_t done, uint64_t steps);
    void *user;
} gridstep_check_params;

typedef enum {
    GRIDSTEP_AGREES,
    GRIDSTEP_DIFFERS,        /* `found` is of `step` */
    GRIDSTEP_UNPROVED,       /* no replay gives the values of `step`; `found` is of `frame_step` */
    GRIDSTEP_UNREPEATABLE,   /* the hash of `step` differed, but no cell did when looked at */
    GRIDSTEP_DIFFERS_AT_PACE /* only when many steps are taken at once; `step` is a frame's */
} gridstep_verdict;

typedef struct {
    gridstep_verdict verdict;
    uint64_t steps;            /* in the recording */
    uint64_t step, frame_step; /* the second is 0 if the replay did not reach a frame */
    gridstep_comparison found;
    char blow_up[256];       /* where the replay made NaN or infinity; empty if it did not */
    double largest_allowed;  /* the largest difference that the tolerance let pass */
    bool has_unproved_steps; /* so the tolerance could be applied only at frames */
    bool predates_walls;     /* the model has boundaries that the recording could not apply */
    bool has_picture, is_updated;
} gridstep_check_result;

/* A difference is no failure. */
bool gridstep_check(const char *path, const gridstep_check_params *params,
                    gridstep_check_result *result, gridstep_error *err);

#endif
