/* gridstep: steps grids by rules and stencil models on any OpenCL device. This is the whole API.
 *
 * A simulation runs either a rule, whose grid has cells, or a model, whose grid has named fields.
 * A call or a parameter that is for the other kind fails with GRIDSTEP_INVALID.
 *
 * x runs right and y runs down. Sizes and positions have three components, x first. A rule's grid
 * is one cell deep, and a bounded side of n cells starts at -(n / 2), as in Golly. A model's grid
 * starts at 0, and is one cell long on the axes that it lacks.
 *
 * The library never prints or exits, and keeps no global state. A simulation may be used by one
 * thread at a time, and so may all those that share a context. Every call has finished with the
 * caller's strings and arrays when it returns, and a pointer may be NULL only where its comment
 * says what that means.
 *
 * A message names a member of a parameter struct as params->NAME, so that a program can put its own
 * word for it there. Every destroy function accepts NULL.
 *
 * A struct that starts with `struct_size` may grow at its end in a later release: zero it, set
 * struct_size to its sizeof, and then fill in what you need or pass it to be filled in. Nothing
 * else here will change, except that enums may gain values. */
#ifndef GRIDSTEP_H
#define GRIDSTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GRIDSTEP_API __attribute__((visibility("default")))
#else
#define GRIDSTEP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The library's release, such as "0.1.0". */
GRIDSTEP_API const char *gridstep_version(void);

/* ---- Errors ---- */

typedef enum {
    GRIDSTEP_OK = 0,
    GRIDSTEP_INVALID = 1,      /* a bad argument or input, or one past a stated limit */
    GRIDSTEP_NO_MEMORY = 2,    /* the job is too large for this machine or device */
    GRIDSTEP_DEVICE = 3,       /* there is no usable device, or it failed */
    GRIDSTEP_IO = 4,           /* the system failed to read or write a file */
    GRIDSTEP_CANCELLED = 5,    /* the progress callback asked to stop */
    GRIDSTEP_NOT_FINITE = 6,   /* a model's field or scalar is NaN or infinite */
    GRIDSTEP_NOT_CONVERGED = 7 /* a model's `repeat` reached its limit */
} gridstep_status;

/* Start it as {0}. A call that fails fills it in, replacing an older failure; one that succeeds
 * leaves it alone. Every `err` argument may be NULL. */
typedef struct {
    const char *message; /* the cause and, where there is one, the cure */
    gridstep_status status;
} gridstep_error;

/* Frees the message and resets *err. */
GRIDSTEP_API void gridstep_error_clear(gridstep_error *err);

/* Receives something that the user should know but that does not stop the work. */
typedef void gridstep_warning_fn(void *user, const char *message);

/* ---- Devices and contexts ---- */

typedef struct {
    char name[256], platform[128], driver[128];
    const char *kind; /* "gpu", "cpu" or "other" */
    uint64_t compute_units, memory, largest_buffer;
    bool is_default; /* the one that "auto" picks */
} gridstep_device;

/* Lists the OpenCL devices in the order of their indices. The caller frees *devices with free().
 * on_warning may be NULL. */
GRIDSTEP_API gridstep_status gridstep_list_devices(gridstep_warning_fn *on_warning, void *user,
                                                   gridstep_device **devices, size_t *count,
                                                   gridstep_error *err);

/* An open device, with its queue and caches, for many simulations to share. A simulation that is
 * given none makes its own. */
typedef struct gridstep_context gridstep_context;
typedef struct gridstep_profiler gridstep_profiler;
typedef struct gridstep_comm gridstep_comm;

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    const char *device;              /* default: $GRIDSTEP_DEVICE, or "auto" */
    gridstep_warning_fn *on_warning; /* about the device; default: warnings are dropped */
    void *user;
    gridstep_profiler *profiler; /* borrowed; default: nothing is timed */
    const gridstep_comm *comm;   /* borrowed; spreads a grid over ranks; default: one process */
    /* Not 0 to read each input and rule file only once, for all of the context's simulations. A
     * later batch can then start from the same pipe. Default: once for each simulation or batch. */
    uint64_t keep_inputs;
} gridstep_context_params;

#ifndef __cplusplus
#define GRIDSTEP_CONTEXT_PARAMS(...)                                                               \
    (&(gridstep_context_params){.struct_size = sizeof(gridstep_context_params), __VA_ARGS__})
#endif

/* The device is opened when it is first needed. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_context_create(const gridstep_context_params *params,
                                                     gridstep_context **out, gridstep_error *err);

/* The device stays open until the context's last simulation is destroyed too. */
GRIDSTEP_API void gridstep_context_destroy(gridstep_context *context);

/* Opens the device and describes it. The reference has only a name. */
GRIDSTEP_API gridstep_status gridstep_context_device(gridstep_context *context,
                                                     gridstep_device *device, gridstep_error *err);

/* ---- Simulations ---- */

typedef struct gridstep_sim gridstep_sim;

/* A block of cells. A depth of 0 reaches to the last plane, so flat grids may leave z out. */
typedef struct {
    int64_t origin[3];
    uint64_t size[3];
} gridstep_region;

/* Zero or NULL means the default. The strings are spelled as the options of `gridstep run` are. */
typedef struct {
    size_t struct_size;
    /* A pattern, model or snapshot, a built-in example, an apgcode or "-"; default: no cells. */
    const char *input;
    /* A pattern or a model itself. Then `input` is not opened, but may name the text for messages,
     * and as the place from which its paths start. */
    const char *text;
    uint64_t size[3];     /* one side stands for all; default: the input's, or the plane */
    const char *boundary; /* default: the input's, or "periodic" */
    uint64_t seed;        /* for a soup and for random(); default: a snapshot's, or 0 */
    uint64_t has_seed;    /* not 0 if a seed of 0 is to replace a snapshot's */

    /* These are for rules. */
    const char *rule;      /* with any suffix for a grid; default: the input's, or "B3/S23" */
    const char *rules_dir; /* folders of rule files, separated by colons */
    double soup;           /* start with this share of live cells, 0 to 1, instead of an input */
    uint64_t soup_size[3]; /* default: the whole of a bounded side, or 16 cells */

    /* These are for models. */
    const char *const *set; /* parameters, as "NAME=VALUE", up to a NULL */
    const char *const
        *init; /* fields, constants, tables and points, as "NAME=FILE", up to a NULL */

    const char *device;              /* default: $GRIDSTEP_DEVICE, or "auto" */
    const char *strategy;            /* default: "auto" */
    gridstep_warning_fn *on_warning; /* default: warnings are dropped */
    void *user;                      /* passed to it, for as long as the simulation lives */

    uint64_t crop; /* not 0 to drop a rule's live cells that lie off the grid; default: refuse */

    gridstep_context *context; /* then `device` is NULL or the same; default: a new one */
    const void *data;          /* as `text`, but the bytes of any input: a snapshot or a PNG too */
    size_t data_size;
    /* The most steps that will be taken, from which "auto" judges how much start-up time pays. It
     * never changes a result. Default: unknown. */
    uint64_t expected_steps;
    const char *stop; /* a condition that replaces a model's `stop`, or that ends a rule's run */
    uint64_t trace;   /* not 0 to sample a model's probes, if any, after each step */
    /* The most bytes that HashLife's tables may take; default: half of the machine's memory. */
    uint64_t memory;
    /* Not 0 to make the default strategy the one for a recording: GRIDSTEP_RECORDING_STRATEGY, or
     * "hashlife" for a large tree, and for more expected steps than could each have a hash. */
    uint64_t will_record;
    /* Not 0 to end a rule's run, as a stop condition does, at the first step that repeats an
     * earlier one, and at any after it. The cells may have moved along an unbounded axis. Steps
     * from before the cells were last changed, cloned or restored do not count. */
    uint64_t until_stable;
} gridstep_sim_params;

#ifndef __cplusplus
/* gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.input = "acorn"), &sim, &err) */
#define GRIDSTEP_SIM_PARAMS(...)                                                                   \
    (&(gridstep_sim_params){.struct_size = sizeof(gridstep_sim_params), __VA_ARGS__})
#endif

/* Creates a simulation, which the caller frees with gridstep_sim_destroy. On failure *out is
 * NULL. */
GRIDSTEP_API gridstep_status gridstep_sim_create(const gridstep_sim_params *params,
                                                 gridstep_sim **out, gridstep_error *err);

/* Frees a simulation and its device memory. */
GRIDSTEP_API void gridstep_sim_destroy(gridstep_sim *sim);

/* Reads the input and checks the parameters as gridstep_sim_create does, without a device. */
GRIDSTEP_API gridstep_status gridstep_sim_validate(const gridstep_sim_params *params,
                                                   gridstep_error *err);

/* Is told, many times a second, how many steps of the present call are finished. Returns false to
 * stop. It must not use the simulation. */
typedef bool gridstep_progress_fn(void *user, uint64_t steps_done);

/* Takes `steps` steps and returns when they are finished. on_progress may be NULL.
 * After GRIDSTEP_CANCELLED or GRIDSTEP_NO_MEMORY the simulation holds the last finished step and
 * stays usable. If the device fails in mid-run the cells are lost, and later calls say so.
 * After GRIDSTEP_NOT_FINITE it holds the first step that made such a value. The fields can be got,
 * set and rendered, but stepping, measuring and saving fail likewise until all are finite again.
 * GRIDSTEP_NOT_CONVERGED is the same, until the simulation is restored or loaded.
 * If the stop condition holds after a step, the call succeeds early and the report has
 * `stopped`. A later call goes on. */
GRIDSTEP_API gridstep_status gridstep_sim_step(gridstep_sim *sim, uint64_t steps,
                                               gridstep_progress_fn *on_progress, void *user,
                                               gridstep_error *err);

/* What the cells are now. It is the same on every device and with every strategy. */
typedef struct {
    size_t struct_size;
    gridstep_region extent; /* the grid; along an unbounded axis, the live cells' box */
    uint64_t population;    /* 0 for a model; see gridstep_exact if it is UINT64_MAX */
    uint64_t hash;          /* defined in docs/reference/reproducibility.md */
    uint64_t lacks_hash;    /* 1, with a hash of 0, if HashLife holds too many cells to list */
} gridstep_state;

/* Computes *state on the device. */
GRIDSTEP_API gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state,
                                                  gridstep_error *err);

/* What is cheaper to know than gridstep_state, since it needs no hash of a rule's cells. */
typedef struct {
    size_t struct_size;
    gridstep_region extent; /* as in gridstep_state */
    gridstep_region live;   /* the box round a rule's live cells */
    uint64_t population;    /* of a rule */
    double min, max, mean;  /* of a model's field or constant */
} gridstep_stats;

/* Computes *stats on the device, or a constant's on the host. `field` is NULL for a rule, or for
 * the first field. */
GRIDSTEP_API gridstep_status gridstep_sim_stats(gridstep_sim *sim, const char *field,
                                                gridstep_stats *stats, gridstep_error *err);

/* A rule's population and extent, in decimal. HashLife takes them past 64
 * bits. In the other structs a population stops at UINT64_MAX, and a box at 4 * 10^18 from 0. */
typedef struct {
    size_t struct_size;
    const char *population; /* the strings last until the next call for this simulation */
    const char *origin[2];
    const char *size[2];
} gridstep_exact;

/* Fills in *exact, at the cost of gridstep_sim_stats. */
GRIDSTEP_API gridstep_status gridstep_sim_exact(gridstep_sim *sim, gridstep_exact *exact,
                                                gridstep_error *err);

/* The statistics of one step. The library makes it, so it may grow at its end. */
typedef struct {
    uint64_t step;
    uint64_t population; /* of a rule */
    /* Of a model: the min, max and mean of each field, and then the value of each scalar. */
    const double *values;
    uint64_t count;
    const char *large_population; /* in decimal, if `population` is UINT64_MAX; otherwise NULL */
} gridstep_row;

/* The row lasts only for the call. Returns false to cancel the steps that have not been taken yet.
 * It must not use the simulation. */
typedef bool gridstep_row_fn(void *user, const gridstep_row *row);

/* From now on, stepping gives on_row the statistics of each step that is a multiple of `every`, but
 * not of one that fails. They come in order and in blocks, so the device need not wait for each.
 * An `every` of 0 or a NULL on_row ends this. It serves a member of a batch too. */
GRIDSTEP_API void gridstep_sim_observe(gridstep_sim *sim, uint64_t every, gridstep_row_fn *on_row,
                                       void *user);

/* What exchanging halos has cost rank 0. */
typedef struct {
    uint64_t steps_per_exchange, halo_rows, exchanges;
    double interior, edges; /* the seconds spent stepping each */
    double transfers;       /* the seconds of those, which run beside the interior */
    double waiting;         /* the seconds spent waiting for them once the interior was done */
} gridstep_halo_costs;

/* What a simulation is, and what has run since it was created. The strings live as long as it does.
 */
typedef struct {
    size_t struct_size;
    const char *rule;        /* canonical, with Golly's suffix if any; NULL for a model */
    const char *model;       /* its name; NULL for a rule */
    uint64_t axes;           /* 1 to 3; 2 for a rule */
    uint64_t states;         /* 0 for a model */
    uint64_t field_count;    /* 0 for a rule */
    uint64_t variable_count; /* fields, constants, parameters and scalars; 0 for a rule */

    const char *device;    /* the device's name */
    const char *strategy;  /* never "auto" */
    uint64_t bit_portable; /* 1: a device gives the same bits as all the others, or is refused */

    uint64_t step;             /* counted from the very start, so including an input's Gen= */
    uint64_t steps;            /* taken by this simulation */
    uint64_t launches;         /* stepping kernels enqueued */
    uint64_t finishes;         /* clFinish calls made while stepping */
    uint64_t steps_per_launch; /* the most that one launch took */
    uint64_t work_groups;      /* in the last launch */
    uint64_t fallbacks;        /* times that a barrier timed out, and queued launches took over */
    double seconds;            /* spent stepping, without building or transfers */
    double cell_updates;       /* the cells stepped, over all steps; not those of sleeping tiles */
    double bytes_moved;        /* the least that stepping read from and wrote to the two buffers */
    uint64_t subnormal_steps;  /* that met subnormal numbers, on a CPU that is slow at those */

    gridstep_region grid;   /* along an unbounded axis, the cells that can be edited */
    uint64_t is_bounded[3]; /* 1 or 0 */
    uint64_t radius;        /* how far a rule's live cells can spread in a step; 0 for a model */
    uint64_t has_colours;   /* 1 for a rule with colours of its own */
    const char *nonfinite_field; /* where a model first holds NaN or infinity; else NULL */
    int64_t nonfinite_cell[3];
    uint64_t copy_bytes;       /* the host memory of a gridstep_sim_copy; else 0 */
    gridstep_halo_costs halos; /* of a grid that is spread over ranks; else 0 */
    uint64_t has_passes;       /* 1 for a model whose step is more than one update of its fields */
    uint64_t has_stop;         /* 1 if it has a stop condition */
    uint64_t has_failed; /* 1 after GRIDSTEP_NOT_FINITE or GRIDSTEP_NOT_CONVERGED, for as long as it
                            lasts */
    uint64_t stopped;    /* 1 if that held after the last step */
    uint64_t table_count;  /* a model's tables, sets of points and weights */
    double spacing[3];     /* between a model's cells, in its own units; 0 for a rule */
    uint64_t can_jump;     /* 1 if HashLife may take its steps, so that any number could be quick */
    uint64_t until_stable; /* 1 if that was asked for; it counts as a stop condition */
    /* With that: the length of the cycle and its first step. Both are 0 before the first repeat. */
    uint64_t period, start;
} gridstep_report;

/* Fills in *report without using the device. */
GRIDSTEP_API gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                                 gridstep_error *err);

/* ---- Regions ---- */

/* Copies a region of a rule's cells, or of the field or constant `name`, to `values`: a byte for a
 * state and otherwise in the variable's own type, with x changing fastest. A NULL name is the cells
 * or the first field, and a NULL region is the extent. A model's region must lie on the grid; a
 * rule's cells off the grid read as 0. `bytes` is the size of `values`, and must be the region's.
 */
GRIDSTEP_API gridstep_status gridstep_sim_read(gridstep_sim *sim, const char *name,
                                               const gridstep_region *region, void *values,
                                               size_t bytes, gridstep_error *err);

/* The reverse, for a region that lies on the grid. What is outside it stays, and stays on the
 * device. Otherwise it is as gridstep_sim_set_field. */
GRIDSTEP_API gridstep_status gridstep_sim_write(gridstep_sim *sim, const char *name,
                                                const gridstep_region *region, const void *values,
                                                size_t bytes, gridstep_error *err);

/* ---- A rule's cells ---- */

/* Copies a region, or with NULL the extent, to `cells`: a byte a cell, row after row. Cells off the
 * grid read as 0. `bytes` is the size of `cells`, and must be the region's. */
GRIDSTEP_API gridstep_status gridstep_sim_get_cells(gridstep_sim *sim,
                                                    const gridstep_region *region, uint8_t *cells,
                                                    size_t bytes, gridstep_error *err);

/* Replaces all the cells: with `cells` inside the region, and 0 outside it. The region must lie on
 * the grid, and NULL is the whole of a bounded one. The step count stays. If it fails for any
 * reason but its arguments, the old cells are lost. */
GRIDSTEP_API gridstep_status gridstep_sim_set_cells(gridstep_sim *sim,
                                                    const gridstep_region *region,
                                                    const uint8_t *cells, size_t bytes,
                                                    gridstep_error *err);

/* ---- A model's fields, constants and parameters ---- */

typedef enum {
    GRIDSTEP_FIELD = 1,     /* an array that is stepped */
    GRIDSTEP_CONSTANT = 2,  /* an array that is only read */
    GRIDSTEP_PARAMETER = 3, /* a number */
    GRIDSTEP_SCALAR = 4     /* a number that is stepped; it is got and set as a parameter is */
} gridstep_role;

typedef enum {
    GRIDSTEP_UINT8 = 1,
    GRIDSTEP_INT32 = 2,
    GRIDSTEP_FLOAT32 = 3,
    GRIDSTEP_FLOAT64 = 4,
    GRIDSTEP_INT8 = 5,
    GRIDSTEP_INT16 = 6,
    GRIDSTEP_UINT16 = 7,
    GRIDSTEP_FLOAT16 = 8 /* IEEE 754's binary16 */
} gridstep_type;

typedef struct {
    size_t struct_size;
    const char *name; /* lives as long as the simulation does */
    gridstep_role role;
    gridstep_type type; /* of its values */
    uint64_t size[3];   /* 1 along each axis on which it does not vary */
    uint64_t bytes;     /* of all its values */
} gridstep_variable;

/* Fills in *variable without using the device. `index` is below the report's variable_count. The
 * fields come first, then the constants, the parameters and the scalars, each in the model's order.
 */
GRIDSTEP_API gridstep_status gridstep_sim_variable(const gridstep_sim *sim, uint64_t index,
                                                   gridstep_variable *variable,
                                                   gridstep_error *err);

/* Copies a whole field or constant, or with NULL the first field, to `values`: in its own type,
 * with x changing fastest. `bytes` is the size of `values`, and must be the variable's. */
GRIDSTEP_API gridstep_status gridstep_sim_get_field(gridstep_sim *sim, const char *name,
                                                    void *values, size_t bytes,
                                                    gridstep_error *err);

/* The reverse. The step count and the other arrays stay. GRIDSTEP_NOT_FINITE means that the values
 * were stored, and that some field holds NaN or infinity now. The members of a batch share their
 * constants, so those cannot be set; a field with no update serves instead. */
GRIDSTEP_API gridstep_status gridstep_sim_set_field(gridstep_sim *sim, const char *name,
                                                    const void *values, size_t bytes,
                                                    gridstep_error *err);

/* Gives a parameter's value, as its type holds it. */
GRIDSTEP_API gridstep_status gridstep_sim_get_parameter(const gridstep_sim *sim, const char *name,
                                                        double *value, gridstep_error *err);

/* Changes it for the steps to come, without a build. What an `init` has computed from it stays. */
GRIDSTEP_API gridstep_status gridstep_sim_set_parameter(gridstep_sim *sim, const char *name,
                                                        double value, gridstep_error *err);

/* What a field is now. It is the same on every device and with every strategy. */
typedef struct {
    size_t struct_size;
    const char *name; /* lives as long as the simulation does */
    double min, max, mean;
} gridstep_field;

/* Computes *field on the device. A NULL name is the first field. */
GRIDSTEP_API gridstep_status gridstep_sim_measure_field(gridstep_sim *sim, const char *name,
                                                        gridstep_field *field, gridstep_error *err);

/* The YAML that a model was read from, which lives as long as the simulation. NULL for a rule. */
GRIDSTEP_API const char *gridstep_sim_model_text(const gridstep_sim *sim);

/* A table, a set of points or a set of weights. Only params->init can replace one. */
typedef struct {
    size_t struct_size;
    const char *name;   /* this and `values` live as long as the simulation does */
    const void *values; /* in C order */
    gridstep_type type; /* the model's, which its probes have too */
    uint32_t axes;
    uint64_t shape[3]; /* as NumPy has it, with x last */
} gridstep_table;

/* Fills in *table without using the device. `index` is below the report's table_count. */
GRIDSTEP_API gridstep_status gridstep_sim_table(const gridstep_sim *sim, uint64_t index,
                                                gridstep_table *table, gridstep_error *err);

/* The name of a probe that is being sampled. NULL past the last. */
GRIDSTEP_API const char *gridstep_sim_probe_name(const gridstep_sim *sim, uint64_t index);

/* The values of a probe after each step that a simulation has taken with params->trace. They begin
 * again when it is put at another step, or when they are cleared. */
typedef struct {
    size_t struct_size;
    const void *values; /* in the model's type; valid until the simulation next changes */
    uint64_t first_step, steps, points;
    uint64_t pitch; /* bytes from the values of one step to those of the next */
} gridstep_trace;

/* Fills in *trace without using the device. */
GRIDSTEP_API gridstep_status gridstep_sim_trace(const gridstep_sim *sim, const char *probe,
                                                gridstep_trace *trace, gridstep_error *err);

/* Frees the values of all probes. */
GRIDSTEP_API void gridstep_sim_clear_traces(gridstep_sim *sim);

/* A file of one probe's values: a .npy of the shape (steps, points), or a .csv. A long run stays in
 * flat memory if it adds to its files and then clears the traces, now and then. */
typedef struct gridstep_trace_file gridstep_trace_file;

/* Borrows `sim`. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_trace_file_create(const gridstep_sim *sim, const char *probe,
                                                        const char *path, gridstep_trace_file **out,
                                                        gridstep_error *err);

/* Writes the values that the simulation holds of the steps after the last one written. It fails if
 * some in between were cleared. */
GRIDSTEP_API gridstep_status gridstep_trace_file_add(gridstep_trace_file *file,
                                                     gridstep_error *err);

/* Adds once more, and puts the file in place. Does nothing if it has failed or is finished. */
GRIDSTEP_API gridstep_status gridstep_trace_file_finish(gridstep_trace_file *file,
                                                        gridstep_error *err);

/* Discards a file that was not finished. */
GRIDSTEP_API void gridstep_trace_file_destroy(gridstep_trace_file *file);

/* ---- Files and pictures ---- */

typedef enum {
    GRIDSTEP_VIEW_SLICE,
    GRIDSTEP_VIEW_VOLUME,
    GRIDSTEP_VIEW_SURFACE
} gridstep_view_kind;

/* How a picture shows a model with three axes, as docs/how-to/volumes.md explains: as a translucent
 * volume or an isosurface, seen from a camera that orbits the box with z up. Zero means the
 * default. */
typedef struct {
    size_t struct_size;
    gridstep_view_kind kind; /* a slice ignores the rest */
    uint32_t has_level;      /* not 0 to use `level`; default: see docs/how-to/volumes.md */
    double level;            /* the value on the surface */
    /* In degrees, added to a three-quarter view. They move the camera to its right, and up. */
    double azimuth, elevation;
    double zoom;     /* 0 or 1 fits the box */
    double shift[2]; /* moves the box right and down, in units of the picture's shorter side */
    double opacity;  /* a factor on the volume's; 0 means 1 */
    uint64_t rays;   /* along a pixel's side, up to 4; default: 2 in a PNG, and otherwise 1 */

    /* The rest is for files. */
    uint64_t size[2]; /* in pixels; default: 800 by 600 */
    double orbit;     /* degrees that each frame of a film adds to the azimuth */
} gridstep_view;

#ifndef __cplusplus
#define GRIDSTEP_VIEW(...) (&(gridstep_view){.struct_size = sizeof(gridstep_view), __VA_ARGS__})
#endif

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    /* What an array or picture shows; default: the extent. For a model it must lie on the grid. */
    const gridstep_region *region;
    uint64_t scale;      /* pixels along a cell's side in a picture; default: 1 */
    const char *palette; /* a gridstep_palette_name; default: a rule's own colours, or "ocean" */

    /* The rest is for models. */
    const char *field; /* or a constant; default: the first, or all in a format for several */
    double range[2];   /* the values at the ends of a picture's colours; default: those shown */
    const char *slice; /* a picture's plane in three dimensions, as "y=5"; default: the middle z */

    uint64_t keep_comments; /* not 0 to keep those of the pattern file that is replaced */

    const gridstep_view *view; /* for pictures and films; default: a slice */
} gridstep_save_params;

#ifndef __cplusplus
#define GRIDSTEP_SAVE_PARAMS(...)                                                                  \
    (&(gridstep_save_params){.struct_size = sizeof(gridstep_save_params), __VA_ARGS__})
#endif

/* Writes the cells in the format that the path's extension names, or a rule's as RLE to standard
 * output if it is "-". A file is replaced whole or not at all. params may be NULL. A .snap holds
 * the whole simulation, whatever they say, and is an `input` that goes on from there. */
GRIDSTEP_API gridstep_status gridstep_sim_save(gridstep_sim *sim, const char *path,
                                               const gridstep_save_params *params,
                                               gridstep_error *err);

/* Whether gridstep_sim_save or a film would accept these. `path` and `params` may be NULL. Unless
 * `bytes` is NULL, the format must also hold the cells as they are now, and *bytes is the least
 * that the file will take at any step: 0 where that depends on the cells. */
GRIDSTEP_API gridstep_status gridstep_sim_check_save(gridstep_sim *sim, const char *path,
                                                     const gridstep_save_params *params,
                                                     uint64_t *bytes, gridstep_error *err);

/* Takes a simulation back to a snapshot of itself. After a failure its cells may be lost. */
GRIDSTEP_API gridstep_status gridstep_sim_load(gridstep_sim *sim, const char *path,
                                               gridstep_error *err);

/* A picture of more cells than this along a side is shrunk. */
enum { GRIDSTEP_MAX_PICTURE_SIDE = 16384, GRIDSTEP_COLOURS = 256 };

/* NULL past the last. */
GRIDSTEP_API const char *gridstep_palette_name(size_t index);

/* Gives the colour of each of a rule's states, or of a model's range from low to high. */
GRIDSTEP_API gridstep_status gridstep_sim_colours(const gridstep_sim *sim, const char *palette,
                                                  uint8_t rgb[GRIDSTEP_COLOURS][3],
                                                  gridstep_error *err);

/* Zero or NULL means the default. A slice across x has y and z for its axes, and one across y has x
 * and z. A model with one axis is one cell high. */
typedef struct {
    size_t struct_size;
    uint64_t size[2]; /* in pixels, from 1 to 16384; required */
    uint64_t pitch;   /* bytes from one row of pixels to the next; default: 4 * size[0] */
    /* With a scale, the top left corner is at origin + offset, in cells. There are two parts
     * because a double cannot name every cell of the plane. */
    int64_t origin[2];
    double offset[2];
    double scale;      /* pixels along a cell's side; default: so as to fit the extent, centred */
    uint32_t off_grid; /* the colour of what is not on the grid, as 0xRRGGBBAA */
    uint32_t lines;    /* the same for lines between cells of 4 pixels or more, blended by AA */

    /* The rest is as in gridstep_save_params. */
    const char *palette;
    const char *field;
    double range[2];
    const char *slice;
    /* Unless it is a slice, off_grid is the background, and origin, offset, scale, lines and slice
     * are ignored. */
    const gridstep_view *view;
} gridstep_render_params;

#ifndef __cplusplus
#define GRIDSTEP_RENDER_PARAMS(...)                                                                \
    (&(gridstep_render_params){.struct_size = sizeof(gridstep_render_params), __VA_ARGS__})
#endif

/* What a picture came to show, with the defaults settled. */
typedef struct {
    size_t struct_size;
    int64_t origin[2];
    double offset[2];
    double scale;
    double range[2]; /* 0 and 0 for a rule */
    double level;    /* of an isosurface; otherwise 0 */
} gridstep_rendering;

/* Colours cells on the device, and fills the rows of `pixels` with red, green, blue and alpha, a
 * byte each. A pixel over several cells shows their density or mean, and never loses a lone live
 * cell. NaN and infinity are magenta. `bytes` is the size of `pixels`; `rendering` may be NULL. */
GRIDSTEP_API gridstep_status gridstep_sim_render(gridstep_sim *sim,
                                                 const gridstep_render_params *params,
                                                 uint8_t *pixels, size_t bytes,
                                                 gridstep_rendering *rendering,
                                                 gridstep_error *err);

/* ---- Batches ---- */

/* Many simulations that step together on one device. Members that one program can step share their
 * buffers and launches. Each gives the bits that it would give alone. A batch and its members may
 * be used by one thread at a time. */
typedef struct gridstep_batch gridstep_batch;

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    /* Rules and models may be mixed. A member's context, device and strategy are NULL, or the
     * batch's. */
    const gridstep_sim_params *const *members;
    uint64_t count;       /* at least 1 */
    const char *device;   /* default: $GRIDSTEP_DEVICE, or "auto" */
    const char *strategy; /* default: "auto" */
    uint64_t memory;      /* the most bytes of cells to start with; default: half the device's */
    gridstep_context *context; /* default: a new one */
    /* After a failure, gets the index of the member at fault, which the message then does not name,
     * or UINT64_MAX if none is. */
    uint64_t *failed_member;
} gridstep_batch_params;

#ifndef __cplusplus
#define GRIDSTEP_BATCH_PARAMS(...)                                                                 \
    (&(gridstep_batch_params){.struct_size = sizeof(gridstep_batch_params), __VA_ARGS__})
#endif

/* Takes as many members as fit, from the first on, and always one. The rest are for a later batch.
 * Members may name the same input, even "-". A model that starts with NaN or infinity is no failure
 * here. On failure *out is NULL, and the message names the member. */
GRIDSTEP_API gridstep_status gridstep_batch_create(const gridstep_batch_params *params,
                                                   gridstep_batch **out, gridstep_error *err);

/* Destroys the members too. */
GRIDSTEP_API void gridstep_batch_destroy(gridstep_batch *batch);

/* How many members were taken. */
GRIDSTEP_API uint64_t gridstep_batch_count(const gridstep_batch *batch);

/* Gives a member, which the batch still owns, or NULL past the last. It answers every call of a
 * simulation, except that gridstep_sim_step fails and gridstep_sim_destroy does nothing. A rule's
 * cells cannot be changed once its stop condition has held. */
GRIDSTEP_API gridstep_sim *gridstep_batch_member(gridstep_batch *batch, uint64_t index);

/* Takes every member `steps` further. A member whose stop condition holds stays at that step. So
 * does one that fails as gridstep_sim_step would, and it says so when it is measured; the others go
 * on, and the call succeeds. If on_progress cancels, they have all taken the same steps. After any
 * other failure some may be ahead of the batch. */
GRIDSTEP_API gridstep_status gridstep_batch_step(gridstep_batch *batch, uint64_t steps,
                                                 gridstep_progress_fn *on_progress, void *user,
                                                 gridstep_error *err);

/* Destroys the members that are marked in `removes`, which has a flag for each, so that others can
 * take their places. The rest move to the front, in order, and cannot be changed until the next add
 * or step; they then go on as if nothing had happened. Their cells pass through the host, so change
 * many members at a time. After a failure the batch has the members that it had. */
GRIDSTEP_API gridstep_status gridstep_batch_remove(gridstep_batch *batch, const bool *removes,
                                                   gridstep_error *err);

/* Puts as many of these members as fit after those that the batch has, which is none only if it has
 * some. The cost, and what a failure leaves, are as for gridstep_batch_remove. */
GRIDSTEP_API gridstep_status gridstep_batch_add(gridstep_batch *batch,
                                                const gridstep_sim_params *const *members,
                                                uint64_t count, gridstep_error *err);

/* The work of all members together, whose own reports count only steps and cell updates. `step` and
 * `steps` count from the batch's creation, or from when its members last changed. What describes
 * one rule or model is 0 or NULL. */
GRIDSTEP_API gridstep_status gridstep_batch_report(const gridstep_batch *batch,
                                                   gridstep_report *report, gridstep_error *err);

/* ---- Copying and comparing simulations ---- */

/* Creates a simulation that goes on from this one, which stays as it is. The cells pass through the
 * host. It shares the original's context unless params names a device or a context, and then it is
 * never spread over ranks. Its step is the original's. On failure *out is NULL.
 *
 * params->rule replaces a rule. The grid stays unless the rule has a suffix, live cells off a new
 * grid are refused without params->crop, and states that the rule lacks become its highest.
 *
 * An input replaces a model. If the size and type are the same and the original is finite, each
 * field takes the values of its namesake. Otherwise the new model starts from step 0. */
GRIDSTEP_API gridstep_status gridstep_sim_clone(gridstep_sim *sim,
                                                const gridstep_sim_params *params,
                                                gridstep_sim **out, gridstep_error *err);

/* A file or film that is to be written. */
typedef struct {
    const char *path; /* only its extension counts */
    const gridstep_save_params *params;
} gridstep_output;

/* Copies a simulation to the host. The copy can be read, measured, rendered, saved and restored,
 * by any thread and while the original steps, but not stepped or changed. Destroy it as any other.
 *
 * With no outputs it holds the step, the parameters, and the cells or fields, but no constants.
 * Otherwise it holds what those outputs show; and the call succeeds with *out NULL where they are
 * better written from the original, as they are large or the device should shrink a picture. */
GRIDSTEP_API gridstep_status gridstep_sim_copy(gridstep_sim *sim, const gridstep_output *outputs,
                                               size_t count, gridstep_sim **out,
                                               gridstep_error *err);

/* Gives a simulation the step, and the cells or the fields and parameters, of another that fits.
 * Fields and parameters go by their names. It is not for a member of a batch. */
GRIDSTEP_API gridstep_status gridstep_sim_restore(gridstep_sim *sim, gridstep_sim *from,
                                                  gridstep_error *err);

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    uint64_t has_tolerance; /* default: values of one type must have the same bits */
    double atol, rtol;      /* |got - expected| may be up to atol + rtol * |expected| */
    const char *field;      /* default: all */
    const char *picture;    /* a PNG for gridstep_diff or gridstep_check to draw a difference in */
} gridstep_compare_params;

/* One cell in two states, the expected one first. */
typedef struct {
    char field[64]; /* empty if the states have no names */
    int axes;       /* 0 for a scalar, whose name is `field` */
    int64_t cell[3];
    double values[2];
    gridstep_type types[2];
} gridstep_cell_pair;

typedef struct {
    char mismatch[512]; /* why two files' cells cannot be paired; if not empty, the rest is 0 */
    uint64_t cells;     /* that differ by more than is allowed, summed over the fields */
    gridstep_cell_pair first; /* of those, in reading order in the first field that has one */
    double largest;           /* difference of any cell, allowed or not; infinite for a NaN */
    gridstep_cell_pair largest_at;
    const char *types[2]; /* NumPy's names; NULL for a rule's cells */
} gridstep_comparison;

/* Compares two rules, or two models with the same size and fields. params may be NULL. */
GRIDSTEP_API gridstep_status gridstep_sim_compare(gridstep_sim *expected, gridstep_sim *got,
                                                  const gridstep_compare_params *params,
                                                  gridstep_comparison *result, gridstep_error *err);

/* Compares two saved states of any formats, without a device. params and on_warning may be NULL. */
GRIDSTEP_API gridstep_status gridstep_diff(const char *expected, const char *got,
                                           const gridstep_compare_params *params,
                                           gridstep_warning_fn *on_warning, void *user,
                                           gridstep_comparison *result, gridstep_error *err);

/* ---- Editing ----
 *
 * These cost as much as the cells that they name. One that fails for its arguments changes nothing.
 */

/* The track of a round brush, which in three dimensions is a ball. Its part off the grid is left
 * out. It is limited to 2^20 cells across, and to 2^26 in all. */
typedef struct {
    size_t struct_size;
    int64_t from[3], to[3];
    double radius;     /* in cells; 0 draws a line one cell wide */
    double value;      /* a rule's state; a model's type rounds and clamps it */
    const char *field; /* or a constant; default: the first field */
} gridstep_stroke;

/* Gives the stroke's value to the cells on its track. */
GRIDSTEP_API gridstep_status gridstep_sim_paint(gridstep_sim *sim, const gridstep_stroke *stroke,
                                                gridstep_error *err);

/* Computes again each constant whose `init` reads this one, however indirectly, unless it has a
 * file. Call it after painting or writing a constant, if the others are to follow. */
GRIDSTEP_API gridstep_status gridstep_sim_recompute(gridstep_sim *sim, const char *constant,
                                                    gridstep_error *err);

/* Gives state 0 to a rule's cells in a region. */
GRIDSTEP_API gridstep_status gridstep_sim_erase(gridstep_sim *sim, const gridstep_region *region,
                                                gridstep_error *err);

/* Replaces all of a rule's cells with a soup, as in gridstep_sim_params, and goes to step 0. A
 * density of 0 clears them, and `size` may be NULL. It is not for a member of a batch. */
GRIDSTEP_API gridstep_status gridstep_sim_soup(gridstep_sim *sim, double density,
                                               const uint64_t size[3], uint64_t seed,
                                               gridstep_error *err);

/* Gives the live cells of a region, or with NULL all, as RLE. The caller frees *text with free().
 * It is limited to 2^24 live cells. */
GRIDSTEP_API gridstep_status gridstep_sim_rle(gridstep_sim *sim, const gridstep_region *region,
                                              char **text, gridstep_error *err);

/* A pattern to paste. */
typedef struct gridstep_pattern gridstep_pattern;

/* Reads the text of a pattern in any format, with up to 2^24 live cells. On failure *out is NULL.
 */
GRIDSTEP_API gridstep_status gridstep_pattern_parse(const char *text, gridstep_pattern **out,
                                                    gridstep_error *err);

/* The same for the live cells of a region, or with NULL all. */
GRIDSTEP_API gridstep_status gridstep_sim_pattern(gridstep_sim *sim, const gridstep_region *region,
                                                  gridstep_pattern **out, gridstep_error *err);

/* Frees a pattern. */
GRIDSTEP_API void gridstep_pattern_destroy(gridstep_pattern *pattern);

/* The box round its live cells. */
GRIDSTEP_API gridstep_region gridstep_pattern_box(const gridstep_pattern *pattern);

typedef enum {
    GRIDSTEP_CLOCKWISE = 1,
    GRIDSTEP_ANTICLOCKWISE,
    GRIDSTEP_FLIP_X, /* left for right */
    GRIDSTEP_FLIP_Y
} gridstep_turn;

/* Turns or flips it about the top left corner of cell (0, 0). States stay as they are. */
GRIDSTEP_API gridstep_status gridstep_pattern_turn(gridstep_pattern *pattern, gridstep_turn turn,
                                                   gridstep_error *err);

/* Fills `states` with its box, shrunk to `width` by `height` bytes, row after row. Each is the
 * highest state of the cells that it covers. Neither side may be 0, or longer than the box's. */
GRIDSTEP_API gridstep_status gridstep_pattern_states(const gridstep_pattern *pattern, size_t width,
                                                     size_t height, uint8_t *states,
                                                     gridstep_error *err);

/* The rule that it names, or NULL if it names none or embeds its own. */
GRIDSTEP_API const char *gridstep_pattern_rule(const gridstep_pattern *pattern);

/* Adds its live cells to a rule's, with the first cell of their box at `corner`. Refuses a pattern
 * that would not lie on the grid, or that embeds another rule. */
GRIDSTEP_API gridstep_status gridstep_sim_paste(gridstep_sim *sim, const gridstep_pattern *pattern,
                                                const int64_t corner[2], gridstep_error *err);

/* ---- Films, space-time pictures and contact sheets ----
 *
 * Each is created with gridstep_save_params, whose strings and region it borrows. On failure *out
 * is NULL. */

/* A .gif or an .mp4. */
typedef struct gridstep_film gridstep_film;

/* An `fps` of 0 means 25. Warnings go where the simulation's do. */
GRIDSTEP_API gridstep_status gridstep_film_create(const gridstep_sim *sim, const char *path,
                                                  const gridstep_save_params *params, unsigned fps,
                                                  gridstep_film **out, gridstep_error *err);

/* Adds a frame of that simulation, or of a copy. */
GRIDSTEP_API gridstep_status gridstep_film_add(gridstep_film *film, gridstep_sim *sim,
                                               gridstep_error *err);

/* Puts the file in place. Does nothing if the film has no frames, has failed, or is finished. */
GRIDSTEP_API gridstep_status gridstep_film_finish(gridstep_film *film, gridstep_error *err);

/* Discards a film that was not finished. */
GRIDSTEP_API void gridstep_film_destroy(gridstep_film *film);

/* A space-time picture of a model with one axis: a row for each of evenly spaced steps. When it is
 * full it drops every second row and doubles the spacing, so its memory is bounded. */
typedef struct gridstep_history gridstep_history;

/* The first row is due at once, and the others `every` steps apart. Borrows `sim`. */
GRIDSTEP_API gridstep_status gridstep_history_create(gridstep_sim *sim,
                                                     const gridstep_save_params *params,
                                                     uint64_t every, gridstep_history **out,
                                                     gridstep_error *err);

/* The step at which the simulation must next stop for gridstep_history_add. */
GRIDSTEP_API uint64_t gridstep_history_due(const gridstep_history *history);

/* Takes a row if one is due. */
GRIDSTEP_API gridstep_status gridstep_history_add(gridstep_history *history, gridstep_error *err);

/* Call it when the simulation was edited or put to another step. Drops the rows from `step` on. If
 * the rest do not lead up to the present step, the picture starts again from there. */
GRIDSTEP_API void gridstep_history_rewind(gridstep_history *history, uint64_t step);

/* Writes a PNG. */
GRIDSTEP_API gridstep_status gridstep_history_save(gridstep_history *history, const char *path,
                                                   gridstep_error *err);

/* Call it before the simulation is destroyed. */
GRIDSTEP_API void gridstep_history_destroy(gridstep_history *history);

/* One labelled picture of many simulations. It keeps only a thumbnail of each. */
typedef struct gridstep_sheet gridstep_sheet;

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

/* Borrows what `axes` points to. */
GRIDSTEP_API gridstep_status gridstep_sheet_create(const gridstep_sheet_axes *axes,
                                                   const gridstep_save_params *params,
                                                   gridstep_sheet **out, gridstep_error *err);

/* Shows a member as it is now, or as not finite. One that is never added is left blank. */
GRIDSTEP_API gridstep_status gridstep_sheet_add(gridstep_sheet *sheet, uint64_t index,
                                                gridstep_sim *sim, gridstep_error *err);

/* Writes a PNG. */
GRIDSTEP_API gridstep_status gridstep_sheet_save(const gridstep_sheet *sheet, const char *path,
                                                 gridstep_error *err);

/* Frees a sheet and its thumbnails. */
GRIDSTEP_API void gridstep_sheet_destroy(gridstep_sheet *sheet);

/* ---- Time series, which docs/reference/files.md explains ---- */

/* A .nc, or a .pvd, whose frames lie beside it: that of step 20 of run.pvd is run_000020.vti.
 * gridstep_sim_save writes a series of one frame. For a .nc the library loads libnetcdf, which is
 * not safe for threads: a program must not call that itself while another thread writes one. */
typedef struct gridstep_series gridstep_series;

/* The least digits of the step in a frame's name. */
enum { GRIDSTEP_FRAME_DIGITS = 6 };

/* Writes nothing yet. It borrows the strings and the region of `params`, which may be NULL. If the
 * simulation is past step 0 and the file exists, the series keeps that file's frames up to this
 * step, or is refused if it cannot. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_series_create(const gridstep_sim *sim, const char *path,
                                                    const gridstep_save_params *params,
                                                    gridstep_series **out, gridstep_error *err);

/* Adds a frame of that simulation, or of a copy, unless its step is not past the last one added.
 * The file takes its name with the first frame, and each is on the disk when the call returns.
 * After a failed write the series takes no more. */
GRIDSTEP_API gridstep_status gridstep_series_add(gridstep_series *series, gridstep_sim *sim,
                                                 gridstep_error *err);

/* Closes the file. Does nothing if the series has no frames, has failed, or is finished. */
GRIDSTEP_API gridstep_status gridstep_series_finish(gridstep_series *series, gridstep_error *err);

/* The frames that were added stay, even if the series was not finished. */
GRIDSTEP_API void gridstep_series_destroy(gridstep_series *series);

/* ---- Recordings, which docs/how-to/regression.md explains ---- */

enum { GRIDSTEP_RECORDING_MAX_STEPS = 10000000, GRIDSTEP_RECORDING_MAX_FRAMES = 10000 };

/* A hash has to follow each step, so the other strategies would gain nothing. */
#define GRIDSTEP_RECORDING_STRATEGY "queued"

typedef struct gridstep_recorder gridstep_recorder;

/* Starts from the simulation as it is now, and borrows it. It may take up to `steps` steps, with a
 * frame at each multiple of `every`, or a few if that is 0. HashLife records only the frames of a
 * long run or a large pattern, and then the steps have no limit. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_recorder_create(gridstep_sim *sim, uint64_t steps,
                                                      uint64_t every, gridstep_recorder **out,
                                                      gridstep_error *err);

/* The least that such a recording's file will take. */
GRIDSTEP_API uint64_t gridstep_recording_bytes(const gridstep_sim *sim, uint64_t steps,
                                               uint64_t every);

/* Stands in for gridstep_sim_step while the simulation is being recorded. */
GRIDSTEP_API gridstep_status gridstep_recorder_step(gridstep_recorder *recorder, uint64_t steps,
                                                    gridstep_progress_fn *on_progress, void *user,
                                                    gridstep_error *err);

/* Writes the recording, which ends at the present step. */
GRIDSTEP_API gridstep_status gridstep_recorder_save(gridstep_recorder *recorder, const char *path,
                                                    gridstep_error *err);

/* Call it before the simulation is destroyed. */
GRIDSTEP_API void gridstep_recorder_destroy(gridstep_recorder *recorder);

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    /* Of which rule, rules_dir, set, device, strategy, context and the warnings count. */
    const gridstep_sim_params *sim;
    const char *model; /* a file or an example; default: the recorded one */
    const gridstep_compare_params *compare;
    uint64_t update; /* not 0 to record again if the replay differs, or anything was replaced */
    /* Is told where the replay is among the recorded steps. Returns false to stop. */
    bool (*on_progress)(void *user, uint64_t done, uint64_t steps);
    void *user;
    /* Is cloned and replayed in place of the recorded start, which it must equal too. It needs the
     * recording's size and first step, and leaves no room for another model, rule, `set` or an
     * update. */
    gridstep_sim *start;
} gridstep_check_params;

typedef enum {
    GRIDSTEP_AGREES,
    GRIDSTEP_DIFFERS,      /* `found` is of `step` */
    GRIDSTEP_UNPROVED,     /* no replay gives the values of `step`; `found` is of `frame_step` */
    GRIDSTEP_UNREPEATABLE, /* the hash of `step` differed, but no cell did when it was compared */
    GRIDSTEP_DIFFERS_WHEN_BLOCKED /* only with many steps in a launch; `step` is a frame's */
} gridstep_verdict;

typedef struct {
    size_t struct_size;
    gridstep_verdict verdict;
    uint32_t has_picture;      /* 1 if compare->picture was written */
    uint64_t steps;            /* in the recording */
    uint64_t step, frame_step; /* the second is 0 if the replay did not reach a frame */
    gridstep_comparison found;
    char nonfinite[256];         /* where the replay made NaN or infinity; empty if it did not */
    double largest_allowed;      /* the largest difference that the tolerance let pass */
    uint64_t has_unproved_steps; /* so the tolerance could be applied only at frames */
    uint64_t predates_walls;     /* the model has boundaries that the recording could not apply */
    uint64_t is_updated;
} gridstep_check_result;

/* Replays a recording. A difference is no failure. *result is filled in after a failure too. */
GRIDSTEP_API gridstep_status gridstep_check(const char *path, const gridstep_check_params *params,
                                            gridstep_check_result *result, gridstep_error *err);

/* ---- Periods, which docs/how-to/periods.md explains ---- */

enum { GRIDSTEP_IDENTIFY_STEPS = 1 << 21 };

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    /* Within which the first repeat must come; default: GRIDSTEP_IDENTIFY_STEPS, or fewer for a
     * pattern that is large or grows. */
    uint64_t steps;
    gridstep_progress_fn *on_progress; /* is told the steps of all the copies that it runs */
    void *user;
} gridstep_identify_params;

typedef enum {
    GRIDSTEP_UNKNOWN,
    GRIDSTEP_DIES,
    GRIDSTEP_STILL_LIFE,
    GRIDSTEP_OSCILLATOR,
    GRIDSTEP_SPACESHIP
} gridstep_pattern_kind;

/* What a pattern becomes. If that is unknown, all but `searched` is 0. */
typedef struct {
    size_t struct_size;
    uint64_t searched; /* steps with no repeat: fewer than were asked for if it grew too large */
    uint64_t period, start;  /* the second is the step at which the cycle starts */
    int64_t displacement[2]; /* in one period */
    uint64_t population[2];  /* the least and the greatest in the cycle */
    const char *name;        /* of a common object of Life; otherwise NULL. It is never freed */
    gridstep_pattern_kind kind;
    char apgcode[1316]; /* empty if the rule has none, or the pattern needs its grid's edges */
} gridstep_identity;

/* Finds when a rule's cells first repeat, up to translation. The simulation stays as it is, and its
 * stop condition is ignored. params may be NULL. */
GRIDSTEP_API gridstep_status gridstep_sim_identify(gridstep_sim *sim,
                                                   const gridstep_identify_params *params,
                                                   gridstep_identity *identity,
                                                   gridstep_error *err);

/* ---- A census of soups, which docs/how-to/census.md explains ---- */

typedef struct gridstep_census gridstep_census;

#define GRIDSTEP_CENSUS_MAX_SOUPS 1000000000000000U

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    const char *rule;      /* Life-like or isotropic, with two states and no B0; default: B3/S23 */
    uint64_t seed;         /* soup k has seed + k */
    uint64_t soup_size[2]; /* of the random part; default: 16x16 */
    const char *symmetry;  /* C1, which is the default, C2, C4, D2, D4 or D8 */
    /* These four are as in gridstep_sim_params. */
    const char *device;
    gridstep_context *context;
    gridstep_warning_fn *on_warning;
    void *user;
    /* Borrowed, on rank 0. It spreads the soups over the others, which call gridstep_census_serve.
     */
    const gridstep_comm *comm;
} gridstep_census_params;

typedef struct {
    const char *apgcode;
    const char *name; /* of a common object of Life; otherwise NULL */
    uint64_t count;
    uint64_t sample; /* the seed of the first soup that left one */
} gridstep_census_object;

/* What it points to lasts until the census is next read, run, loaded or destroyed. */
typedef struct {
    size_t struct_size;
    uint64_t soups;
    const char *rule;
    const gridstep_census_object *objects; /* the commonest first */
    size_t object_count;
    const uint64_t *unsettled; /* the seeds of the soups that were not counted */
    size_t unsettled_count;
} gridstep_census_result;

/* params may be NULL. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_census_create(const gridstep_census_params *params,
                                                    gridstep_census **out, gridstep_error *err);

/* Runs the next `soups` soups, and counts their objects. on_progress may be NULL. It is told the
 * soups of this call after each batch, and may read or save the census. Whatever stops the call,
 * the census holds exactly its first soups. */
GRIDSTEP_API gridstep_status gridstep_census_run(gridstep_census *census, uint64_t soups,
                                                 gridstep_progress_fn *on_progress, void *user,
                                                 gridstep_error *err);

/* Gives the counts so far. */
GRIDSTEP_API gridstep_status gridstep_census_read(gridstep_census *census,
                                                  gridstep_census_result *result,
                                                  gridstep_error *err);

/* Makes a simulation of the soup with this seed. On failure *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_census_soup(gridstep_census *census, uint64_t seed,
                                                  gridstep_sim **out, gridstep_error *err);

/* Writes a checkpoint. */
GRIDSTEP_API gridstep_status gridstep_census_save(const gridstep_census *census, const char *path,
                                                  gridstep_error *err);

/* Replaces the counts with those of a checkpoint, which must be of the same rule and soups. */
GRIDSTEP_API gridstep_status gridstep_census_load(gridstep_census *census, const char *path,
                                                  gridstep_error *err);

/* For every rank but 0. It runs the soups of one census, until rank 0 dismisses it. */
GRIDSTEP_API void gridstep_census_serve(const gridstep_comm *comm);

/* For rank 0, once it has finished with its census, or has failed to make one. */
GRIDSTEP_API void gridstep_census_dismiss(const gridstep_comm *comm);

/* Frees a census. It accepts NULL. */
GRIDSTEP_API void gridstep_census_destroy(gridstep_census *census);

/* ---- Facts about files ---- */

typedef struct {
    char name[64], description[256];
} gridstep_example;

/* Describes a built-in example. False past the last. */
GRIDSTEP_API bool gridstep_example_at(size_t index, gridstep_example *example);

typedef enum {
    GRIDSTEP_FILE_UNKNOWN,
    GRIDSTEP_FILE_PATTERN, /* a rule's live cells and their place, as text */
    GRIDSTEP_FILE_ARRAY,   /* a region of the cells or of one field */
    GRIDSTEP_FILE_FIELDS,  /* a region of several fields */
    GRIDSTEP_FILE_PICTURE,
    GRIDSTEP_FILE_SNAPSHOT,
    GRIDSTEP_FILE_FILM,
    GRIDSTEP_FILE_MODEL,
    GRIDSTEP_FILE_RULE,
    GRIDSTEP_FILE_SERIES /* a region of the arrays at many steps */
} gridstep_file_kind;

typedef struct {
    const char *name, *extension; /* such as "RLE" and ".rle" */
    gridstep_file_kind kind;
} gridstep_format;

/* Describes a format that can be written. False past the last. */
GRIDSTEP_API bool gridstep_format_at(size_t index, gridstep_format *format);

/* Goes by the name alone. "-" is a pattern. */
GRIDSTEP_API gridstep_file_kind gridstep_file_kind_of(const char *path);

/* Whether some simulation could be saved at this path, and with this region, as far as can be told
 * in advance. Either may be NULL. */
GRIDSTEP_API gridstep_status gridstep_check_output(const char *path, const gridstep_region *region,
                                                   gridstep_error *err);

/* Whether the file `input` holds only a state, in the format that would be written to `output`,
 * which is a name of the same file. If not, the message says what would be lost. */
GRIDSTEP_API gridstep_status gridstep_check_overwrite(const char *input, const char *output,
                                                      gridstep_error *err);

typedef enum {
    GRIDSTEP_SOURCE_RULE,       /* a rule file */
    GRIDSTEP_SOURCE_INIT,       /* an array of params->init */
    GRIDSTEP_SOURCE_MODEL_FILE, /* an array that a model's `file:` names */
    GRIDSTEP_SOURCE_TABLE       /* a table or a set of points */
} gridstep_source_kind;

/* A file that a simulation starts from, besides its input. A program that writes files can list
 * these so as to overwrite none. */
typedef struct {
    gridstep_source_kind kind;
    const char *path;
    const char *field; /* that it starts; NULL if it is not a field's */
} gridstep_source;

/* The strings last only for the call. To stop, it fills in *err and returns false. */
typedef bool gridstep_source_fn(void *user, const gridstep_source *source, gridstep_error *err);

/* Lists the files of a simulation. */
GRIDSTEP_API gridstep_status gridstep_sim_sources(const gridstep_sim *sim, gridstep_source_fn *take,
                                                  void *user, gridstep_error *err);

/* Lists the file of params->rule, as it would be found beside params->input. A rule that is not
 * valid has none. */
GRIDSTEP_API gridstep_status gridstep_rule_sources(const gridstep_sim_params *params,
                                                   gridstep_source_fn *take, void *user,
                                                   gridstep_error *err);

/* Lists the files that a model's file names. A model that is not valid has none. */
GRIDSTEP_API gridstep_status gridstep_model_sources(const char *path, gridstep_source_fn *take,
                                                    void *user, gridstep_error *err);

/* The numbers are whole. They are exact below 2^63, which a macrocell file can pass by far. */
typedef struct {
    char *rule;                     /* as the file spells it; NULL if it names none */
    char grid[96];                  /* such as "100x50 periodic,periodic"; empty for the plane */
    uint64_t stated_size[2];        /* what a header claims; 0 if nothing does */
    long double origin[2], size[2]; /* the live cells' box, where Golly puts it */
    long double population;
    uint64_t step, highest_state;
} gridstep_pattern_info;

typedef struct {
    char type[16]; /* NumPy's name, such as "float32" */
    uint64_t axes, shape[8];
    bool fortran_order;
} gridstep_array_info;

typedef struct {
    char name[64];
    double value;
} gridstep_parameter;

typedef struct {
    const char *type; /* such as "float32" */
    uint64_t axes, size[3];
    char (*arrays)[64]; /* the names of the fields, and then of the constants */
    size_t field_count, constant_count;
    gridstep_parameter *parameters;
    size_t parameter_count;
} gridstep_model_info;

typedef struct {
    char name[64];
    double value;
    gridstep_type type;
} gridstep_scalar;

/* What else a model has. Its scalars are not among its parameters. */
typedef struct {
    gridstep_scalar *scalars;
    size_t scalar_count;
    char (*names)[64]; /* of the tables, then of the sets of points, and then of the probes */
    size_t table_count, points_count, probe_count;
} gridstep_model_parts;

typedef struct {
    uint64_t states;
    uint64_t neighbours; /* that its decision tree reads: 4 or 8 */
    bool has_colours;
} gridstep_rule_info;

/* A snapshot is also described as the pattern or the model that it holds. */
typedef struct {
    uint64_t version; /* 0 for any other file */
    uint64_t step;
    char hash[17];
} gridstep_snapshot_info;

/* What a file holds. The library allocates it, so it may grow at its end. */
typedef struct {
    gridstep_file_kind kind; /* a pattern, array, model or rule: the part below that is filled in */
    const char *format;      /* such as "RLE", "Life 1.06" or "macrocell" */
    bool is_gzipped;
    char *name;     /* the title in the file, or NULL */
    char *comments; /* each with its line end, or NULL. Both are UTF-8 with no control codes */
    gridstep_pattern_info pattern;
    gridstep_array_info array;
    gridstep_model_info model;
    gridstep_rule_info rule;
    gridstep_snapshot_info snapshot;
    gridstep_model_parts parts;
} gridstep_description;

/* Reads all of a file, an example or "-", without running it. on_warning may be NULL. On failure
 * *out is NULL. */
GRIDSTEP_API gridstep_status gridstep_describe(const char *input, gridstep_warning_fn *on_warning,
                                               void *user, gridstep_description **out,
                                               gridstep_error *err);

/* Frees a description and its strings. */
GRIDSTEP_API void gridstep_description_destroy(gridstep_description *description);

/* ---- Profiling and tuning ---- */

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

/* Shares out the wall time of the contexts that are given it, and must outlive them. It begins in
 * GRIDSTEP_START_UP, at a time in seconds of CLOCK_MONOTONIC. NULL if memory ran out. */
GRIDSTEP_API gridstep_profiler *gridstep_profiler_create(double started_at);

/* Time goes to this phase from now on, but for what is seen to be a build, a transfer or a kernel.
 * Waits for the device. Accepts NULL. */
GRIDSTEP_API void gridstep_profiler_enter(gridstep_profiler *profiler, gridstep_phase phase);

/* The time so far. Waits for the device. */
GRIDSTEP_API gridstep_profile gridstep_profiler_read(gridstep_profiler *profiler);

/* Call it after its contexts and their simulations are destroyed. */
GRIDSTEP_API void gridstep_profiler_destroy(gridstep_profiler *profiler);

typedef struct {
    char plan[96]; /* in words */
    double rate;   /* cell updates a second */
    double gain;   /* over the default plan */
} gridstep_plan_result;

typedef struct {
    size_t struct_size;
    double seconds; /* in one sample; required */
    /* Is given each plan that was timed, and NULL many times a second. Returns false to stop, and
     * then nothing is kept. May be NULL. */
    bool (*on_plan)(void *user, const gridstep_plan_result *result);
    void *user;
} gridstep_tune_params;

/* Times the plans for a bounded grid, and keeps the best in the disk cache for strategy "auto". */
GRIDSTEP_API gridstep_status gridstep_tune(const gridstep_sim_params *params,
                                           const gridstep_tune_params *how,
                                           gridstep_plan_result *best, gridstep_error *err);

/* ---- One grid on several ranks ----
 *
 * Rank 0 gives a context a communicator, and then has ordinary simulations, one at a time, whose
 * bounded grid is cut into a slab for each rank. The other ranks only serve, and open no file. All
 * must run the same build on the same kind of CPU. docs/how-to/cluster.md has the limits. */

/* Bytes on their way to or from another rank, whose own message has the same size. */
typedef struct {
    void *bytes;
    size_t size;
    int peer;
    bool is_outgoing;
} gridstep_message;

/* How the ranks reach each other, by MPI or otherwise. Any thread may make a call, but only one at
 * a time. The calls do not fail: a connection that breaks must end the job. */
struct gridstep_comm {
    int rank, ranks;
    int local_rank, local_ranks; /* on this machine */

    /* Moves all the messages at once, and waits for them. Those from one rank to another arrive in
     * the order in which they were sent. */
    void (*exchange)(void *user, const gridstep_message *messages, size_t count);

    /* All ranks call this together, and each gets true if any passed true. */
    bool (*any)(void *user, bool value);
    void *user;
};

/* For every rank but 0. It returns when rank 0 calls gridstep_comm_dismiss. */
GRIDSTEP_API void gridstep_comm_serve(const gridstep_comm *comm);

/* For rank 0, once it has no simulation left. */
GRIDSTEP_API void gridstep_comm_dismiss(const gridstep_comm *comm);

#ifdef __cplusplus
}
#endif
#endif
