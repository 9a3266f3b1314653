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
 * thread at a time. Every call has finished with the caller's strings and arrays when it returns,
 * and a pointer may be NULL only where its comment says what that means.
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
    GRIDSTEP_INVALID = 1,   /* a bad argument or input, or one past a stated limit */
    GRIDSTEP_NO_MEMORY = 2, /* the job is too large for this machine or device */
    GRIDSTEP_DEVICE = 3,    /* there is no usable device, or it failed */
    GRIDSTEP_IO = 4,        /* the system failed to read or write a file */
    GRIDSTEP_CANCELLED = 5, /* the progress callback asked to stop */
    GRIDSTEP_NOT_FINITE = 6 /* a model's field is NaN or infinite */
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

/* ---- Simulations ---- */

typedef struct gridstep_sim gridstep_sim;

/* A block of cells. A depth of 0 reaches to the last plane, so flat grids may leave z out. */
typedef struct {
    int64_t origin[3];
    uint64_t size[3];
} gridstep_region;

/* Zero or NULL means the default. The strings are spelled as the options of `gridstep run` are, and
 * messages name those options. */
typedef struct {
    size_t struct_size;
    /* A pattern, model or snapshot, a built-in example, or "-"; default: no cells. */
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
    const char *const *set;  /* parameters, as "NAME=VALUE", up to a NULL */
    const char *const *init; /* fields and constants, as "NAME=FILE", up to a NULL */

    const char *device;              /* default: $GRIDSTEP_DEVICE, or "auto" */
    const char *strategy;            /* default: "auto" */
    gridstep_warning_fn *on_warning; /* default: warnings are dropped */
    void *user;                      /* passed to it, for as long as the simulation lives */

    uint64_t crop; /* not 0 to drop a rule's live cells that lie off the grid; default: refuse */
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

/* Accepts NULL. */
GRIDSTEP_API void gridstep_sim_destroy(gridstep_sim *sim);

/* Hears, many times a second, how many steps of the present call are finished. Returns false to
 * stop. It must not use the simulation. */
typedef bool gridstep_progress_fn(void *user, uint64_t steps_done);

/* Takes `steps` steps and returns when they are finished. on_progress may be NULL.
 * After GRIDSTEP_CANCELLED or GRIDSTEP_NO_MEMORY the simulation holds the last finished step and
 * stays usable. If the device fails in mid-run the cells are lost, and later calls say so.
 * After GRIDSTEP_NOT_FINITE it holds the first step that made such a value. The fields can be got,
 * set and rendered, but stepping, measuring and saving fail likewise until all are finite again. */
GRIDSTEP_API gridstep_status gridstep_sim_step(gridstep_sim *sim, uint64_t steps,
                                               gridstep_progress_fn *on_progress, void *user,
                                               gridstep_error *err);

/* What the cells are now. It is the same on every device and with every strategy. */
typedef struct {
    size_t struct_size;
    gridstep_region extent; /* the grid; along an unbounded axis, the live cells' box */
    uint64_t population;    /* 0 for a model */
    uint64_t hash;          /* defined in docs/reproducibility.md */
} gridstep_state;

/* Computes *state on the device. */
GRIDSTEP_API gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state,
                                                  gridstep_error *err);

/* What a simulation is, and what has run since it was created. The strings live as long as it does.
 */
typedef struct {
    size_t struct_size;
    const char *rule;        /* canonical, with Golly's suffix if any; NULL for a model */
    const char *model;       /* its name; NULL for a rule */
    uint64_t axes;           /* 1 to 3; 2 for a rule */
    uint64_t states;         /* 0 for a model */
    uint64_t field_count;    /* 0 for a rule */
    uint64_t variable_count; /* fields, constants and parameters together; 0 for a rule */

    const char *device;    /* the device's name */
    const char *strategy;  /* never "auto" */
    uint64_t bit_portable; /* 1, or 0 if this device's bits may differ from the others' */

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
} gridstep_report;

/* Fills in *report without using the device. */
GRIDSTEP_API gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                                 gridstep_error *err);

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
    GRIDSTEP_FIELD = 1,    /* an array that is stepped */
    GRIDSTEP_CONSTANT = 2, /* an array that is only read */
    GRIDSTEP_PARAMETER = 3 /* a number */
} gridstep_role;

typedef enum {
    GRIDSTEP_UINT8 = 1,
    GRIDSTEP_INT32 = 2,
    GRIDSTEP_FLOAT32 = 3,
    GRIDSTEP_FLOAT64 = 4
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
 * fields come first, then the constants and then the parameters, each in the model's order. */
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

/* ---- Files and pictures ---- */

/* Zero or NULL means the default. */
typedef struct {
    size_t struct_size;
    /* What an array or picture shows; default: the extent. For a model it must lie on the grid. */
    const gridstep_region *region;
    uint64_t scale;      /* pixels along a cell's side in a picture; default: 1 */
    const char *palette; /* as --palette names it; default: a rule's own colours, or "ocean" */

    /* The rest is for models. */
    const char *field; /* default: the first, or all in a format that holds several */
    double range[2];   /* the values at the ends of a picture's colours; default: those shown */
    const char *slice; /* a picture's plane in three dimensions, as "y=5"; default: the middle z */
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
    /* Rules and models may be mixed. A member's device and strategy are NULL, or the batch's. */
    const gridstep_sim_params *const *members;
    uint64_t count;       /* at least 1 */
    const char *device;   /* default: $GRIDSTEP_DEVICE, or "auto" */
    const char *strategy; /* default: "auto" */
    uint64_t memory;      /* the most bytes of cells to start with; default: half the device's */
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

/* Destroys the members too. Accepts NULL. */
GRIDSTEP_API void gridstep_batch_destroy(gridstep_batch *batch);

/* How many members were taken. */
GRIDSTEP_API uint64_t gridstep_batch_count(const gridstep_batch *batch);

/* Lends a member, or gives NULL past the last. It answers every call of a simulation, except that
 * gridstep_sim_step fails and gridstep_sim_destroy does nothing. */
GRIDSTEP_API gridstep_sim *gridstep_batch_member(gridstep_batch *batch, uint64_t index);

/* Takes every member `steps` further. A member that makes NaN or infinity stops at that step, and
 * says so when it is measured; the others go on, and the call succeeds. After GRIDSTEP_CANCELLED
 * they have all taken the same steps. After GRIDSTEP_NO_MEMORY some may be ahead of the batch. */
GRIDSTEP_API gridstep_status gridstep_batch_step(gridstep_batch *batch, uint64_t steps,
                                                 gridstep_progress_fn *on_progress, void *user,
                                                 gridstep_error *err);

/* The work of all members together, whose own reports count only steps and cell updates. `step`
 * counts from the batch's creation, and what describes one rule or model is 0 or NULL. */
GRIDSTEP_API gridstep_status gridstep_batch_report(const gridstep_batch *batch,
                                                   gridstep_report *report, gridstep_error *err);

#ifdef __cplusplus
}
#endif
#endif
