/* What gridstep's own programs need beyond gridstep.h. Neither installed nor exported, so it may
 * change freely. Functions return false on failure, and `err` must not be NULL. */
#ifndef GRIDSTEP_PRIVATE_H
#define GRIDSTEP_PRIVATE_H

#include "gridstep.h"

typedef struct {
    char name[256], platform[128], driver[128];
    const char *kind; /* "gpu", "cpu" or "other" */
    uint64_t compute_units, memory, largest_buffer;
    bool is_default; /* the one that "auto" picks */
} gridstep_device;

/* Lists the OpenCL devices in the order of their indices; the caller frees *devices. */
bool gridstep_devices(gridstep_warning_fn *on_warning, gridstep_device **devices, size_t *count,
                      gridstep_error *err);

typedef struct {
    char name[64], description[256];
} gridstep_example;

/* Describes a built-in example. False past the last one. */
bool gridstep_example_at(size_t index, gridstep_example *example);

/* Whether gridstep_sim_save could write this path for some simulation, as far as can be told in
 * advance. */
bool gridstep_check_output(const char *path, gridstep_error *err);

/* These go by the name alone. */
bool gridstep_is_snapshot(const char *path);
bool gridstep_is_rule_file(const char *path);

/* Whether the calls that take a region would accept this one. */
bool gridstep_check_region(const gridstep_region *region, gridstep_error *err);

/* Whether gridstep_sim_save would accept these for this simulation. `path` may be NULL. */
bool gridstep_sim_check_save(gridstep_sim *sim, const char *path,
                             const gridstep_save_params *params, gridstep_error *err);

/* The name of a model's field, without measuring it. `index` is below the report's field_count. */
const char *gridstep_sim_field_name(const gridstep_sim *sim, uint64_t index);

typedef struct {
    const char *field; /* lives as long as the simulation does */
    int64_t cell[3];
} gridstep_fault;

/* Whether a model has stopped at NaN or infinity, and where. Does not use the device. */
bool gridstep_sim_fault(gridstep_sim *sim, gridstep_fault *fault);

/* A space-time picture of a one-dimensional model: a row for each of evenly spaced steps. When it
 * is full it drops every second row and doubles the spacing, so its memory is bounded. */
typedef struct gridstep_history gridstep_history;

/* Whether this path names a picture, and the simulation is one that can have a history. */
bool gridstep_history_suits(const gridstep_sim *sim, const char *path);

/* The first row is due at once, and the others `every` steps apart. Borrows `sim`. */
bool gridstep_history_create(gridstep_sim *sim, const gridstep_save_params *params, uint64_t every,
                             gridstep_history **out, gridstep_error *err);

/* The step at which the simulation must next stop for gridstep_history_add. */
uint64_t gridstep_history_due(const gridstep_history *history);

/* Takes a row if one is due. */
bool gridstep_history_add(gridstep_history *history, gridstep_error *err);
bool gridstep_history_save(gridstep_history *history, const char *path, gridstep_error *err);

/* Call when the simulation was edited or put to another step. Drops the rows from `step` on. If the
 * rest do not lead up to the present step, the history starts again from that. */
void gridstep_history_rewind(gridstep_history *history, uint64_t step);

/* Accepts NULL. */
void gridstep_history_destroy(gridstep_history *history);

/* Takes a lone simulation back to a snapshot of itself. After a failure its cells may be lost. */
bool gridstep_sim_reload(gridstep_sim *sim, const char *path, gridstep_error *err);

typedef struct {
    const char *path; /* only its extension counts */
    const gridstep_save_params *params;
} gridstep_output;

/* Copies to the host what these outputs show. Any thread may then save or film the copy for them
 * while the original steps, and may do nothing else with it but destroy it, before the original.
 * *out is NULL if the copy would take too much memory, or the device should shrink a picture. */
bool gridstep_sim_freeze(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                         gridstep_sim **out, gridstep_error *err);

/* A .gif or an .mp4. */
typedef struct gridstep_film gridstep_film;

bool gridstep_is_film(const char *path);

/* Borrows what `params` points to. `fps` may be 0. The caller destroys *out, even after a failure.
 */
bool gridstep_film_create(const gridstep_sim *sim, const char *path,
                          const gridstep_save_params *params, unsigned fps, gridstep_film **out,
                          gridstep_error *err);

/* Adds a frame of that simulation, or of a frozen copy. */
bool gridstep_film_add(gridstep_film *film, gridstep_sim *sim, gridstep_error *err);

/* Puts the file in place. Does nothing if it has no frames, has failed, or is finished. */
bool gridstep_film_finish(gridstep_film *film, gridstep_error *err);

/* Accepts NULL. */
void gridstep_film_destroy(gridstep_film *film);

/* Creates a simulation with the same rule or model, grid, cells and step on the plain C reference.
 */
bool gridstep_sim_fork_reference(gridstep_sim *sim, gridstep_sim **out, gridstep_error *err);

typedef struct {
    uint64_t cells;     /* how many differ, summed over a model's fields */
    int64_t x, y, z;    /* the first of them in reading order, in the first field that has one */
    char place[192];    /* the same in words: "(5, 9)", or "(5, 9) of field 'u'" */
    char values[2][96]; /* that cell in each simulation */
} gridstep_difference;

/* Compares the bits of two simulations of one kind. Models must agree in size, type and fields. */
bool gridstep_sim_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err);

/* ---- Profiles ---- */

typedef enum {
    GRIDSTEP_START_UP,
    GRIDSTEP_BUILD,
    GRIDSTEP_TRANSFERS,
    GRIDSTEP_KERNELS,
    GRIDSTEP_GAPS, /* stepping, less the three above */
    GRIDSTEP_OUTPUT,
    GRIDSTEP_VERIFY,
    GRIDSTEP_PHASES
} gridstep_phase;

typedef struct {
    double seconds[GRIDSTEP_PHASES]; /* they sum to the wall time */
    double stepping_kernels;         /* the seconds of those kernels that take steps */
    uint64_t compilations;           /* programs that were not in the cache */
} gridstep_profile;

typedef struct gridstep_profiler gridstep_profiler;

/* Begins in GRIDSTEP_START_UP, at a time of base_now. NULL if memory ran out. */
gridstep_profiler *gridstep_profiler_create(double started_at);

/* Time goes to this phase from now on, but for what is seen to be a build, a transfer or a kernel.
 * Waits for the device. Accepts NULL. */
void gridstep_profiler_enter(gridstep_profiler *profiler, gridstep_phase phase);
gridstep_profile gridstep_profiler_read(gridstep_profiler *profiler);

/* After all that it watches. Accepts NULL. */
void gridstep_profiler_destroy(gridstep_profiler *profiler);

/* gridstep_sim_create for a run of at most so many steps, which "auto" takes into account. It is
 * watched by a profiler unless that is NULL. */
bool gridstep_sim_create_for(const gridstep_sim_params *params, uint64_t steps,
                             gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err);

/* ---- Waves: batches that follow one another ---- */

/* Keeps inputs that have been read, since a pipe can be read only once and a file may change. */
typedef struct gridstep_shelf gridstep_shelf;

/* NULL if memory ran out. */
gridstep_shelf *gridstep_shelf_create(void);

/* Accepts NULL. */
void gridstep_shelf_destroy(gridstep_shelf *shelf);

/* gridstep_batch_create. `profiler` may be NULL. After a failure, *culprit is the member at fault,
 * which the message does not name, or UINT64_MAX. */
bool gridstep_wave_create(const gridstep_batch_params *params, gridstep_shelf *shelf,
                          gridstep_profiler *profiler, gridstep_batch **out, uint64_t *culprit,
                          gridstep_error *err);

/* Whether a rule, a pattern and a grid go together, without building anything for them. A model
 * is not looked at. */
bool gridstep_check_rule(const gridstep_sim_params *params, gridstep_shelf *shelf,
                         gridstep_error *err);

/* ---- Contact sheets ---- */

enum { GRIDSTEP_SHEET_MAX_MEMBERS = 1000000, GRIDSTEP_SHEET_MAX_AXES = 33 };

/* The members are all combinations of the axes' values, with the last axis changing fastest. */
typedef struct {
    const char *names[GRIDSTEP_SHEET_MAX_AXES];
    uint64_t counts[GRIDSTEP_SHEET_MAX_AXES];
    size_t count;
    /* Writes a short text for an axis's value. */
    void (*label)(const void *user, size_t axis, uint64_t value, char *text, size_t size);
    const void *user;
} gridstep_sheet_axes;

/* One labelled picture of many simulations. It keeps only a thumbnail of each. */
typedef struct gridstep_sheet gridstep_sheet;

/* Copies the two structs, and borrows what they point to. */
bool gridstep_sheet_create(const gridstep_sheet_axes *axes, const gridstep_save_params *params,
                           gridstep_sheet **out, gridstep_error *err);

/* Shows a member as it is now, or as having blown up. One that is never added is left blank. */
bool gridstep_sheet_add(gridstep_sheet *sheet, uint64_t index, gridstep_sim *sim,
                        gridstep_error *err);
bool gridstep_sheet_save(const gridstep_sheet *sheet, const char *path, gridstep_error *err);

/* Accepts NULL. */
void gridstep_sheet_destroy(gridstep_sheet *sheet);

#endif
