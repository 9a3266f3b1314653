/* viewer: the program `gridstep-view`. Its main thread has the window (window/, panels/ and paint/)
 * and never touches a simulation; a worker (worker/) has the simulation and never touches SDL.
 * They share nothing but a mailbox, and this is the plain data that passes through it. */
#ifndef VIEWER_MESSAGES_H
#define VIEWER_MESSAGES_H

#include <limits.h>

#include "apps/viewer/camera.h"
#include "gridstep_live.h"

enum { VIEWER_FRAME_RATE = 60, VIEWER_MAX_KNOBS = 256, VIEWER_OFF_GRID = 0x161a22 };

/* ---- From the window ---- */

/* All that decides a picture, but for the cells. */
typedef struct {
    uint64_t subject; /* that of the facts which it was chosen for */
    int size[2];
    viewer_camera camera;
    const char *palette; /* a string that lives for ever, or NULL for the usual one */
    bool has_lines;
    uint64_t field;
    int slice_axis; /* 2 unless there are three */
    int64_t slice_at;
    double range[2]; /* 0 and 0 to follow the values */
} viewer_look;

/* What the window wants now. Only the latest counts. */
typedef struct {
    viewer_look look;
    double speed;     /* steps a second, or infinity */
    int64_t probe[3]; /* the cell whose value is shown */
} viewer_wish;

typedef enum {
    VIEWER_DO_RUN,
    VIEWER_DO_PAUSE,
    VIEWER_DO_STEP,
    VIEWER_DO_FRAME,
    VIEWER_DO_RESET,
    VIEWER_DO_UNDO,
    VIEWER_DO_REDO,
    VIEWER_DO_PAINT, /* stroke, index of the field */
    VIEWER_DO_TURN,  /* index, value */
    VIEWER_DO_SOUP,
    VIEWER_DO_COPY,  /* region */
    VIEWER_DO_ERASE, /* region */
    VIEWER_DO_CUT,   /* region */
    VIEWER_DO_PASTE, /* text, with its middle at the region's origin */
    VIEWER_DO_RULE,  /* text */
    VIEWER_DO_OPEN,  /* text */
    VIEWER_DO_RELOAD,
    VIEWER_DO_SAVE,
    VIEWER_DO_PICTURE,
    VIEWER_DO_QUIT
} viewer_verb;

/* Commands are all done, and in their order. */
typedef struct {
    viewer_verb verb;
    bool continues; /* a drag, so that it is undone together with the command before it */
    gridstep_stroke stroke;
    gridstep_region region; /* with no size, everything */
    size_t index;
    double value;
    char *text;       /* belongs to the command */
    uint64_t subject; /* that the window was showing */
} viewer_command;

/* ---- From the worker ---- */

typedef struct {
    char name[64];
    double value, first_value;
    bool is_whole;
} viewer_knob;

typedef struct {
    uint64_t subject; /* 0 at first; rises whenever the look should be chosen afresh */
    uint64_t commands_done;
    char name[96], rule[256], device[96], field[64];
    char model_path[PATH_MAX]; /* the file to watch, or empty */
    char trouble[768];         /* what is wrong, for as long as it is */
    const char *palette;       /* the usual one; NULL for a rule's own colours */
    uint64_t axes, states, field_count;
    bool is_running, is_edited, has_blown_up;

    uint64_t step;
    double steps_per_second, updates_per_second;
    gridstep_glance glance;
    uint64_t glance_step, glance_field; /* a large grid is not counted for every picture */
    bool is_glance_stale; /* it is from before a change, after which none could be had */
    uint64_t stale_from;  /* earlier facts of this step and later ones were undone; or UINT64_MAX */
    double range[2];      /* of the picture's colours */
    uint8_t colours[GRIDSTEP_COLOURS][3];
    int64_t probe[3];
    double probe_value; /* NaN off the grid */

    size_t knob_count;
    viewer_knob knobs[VIEWER_MAX_KNOBS];
} viewer_facts;

typedef struct {
    viewer_look look;
    uint8_t (*pixels)[4]; /* red, green, blue and alpha */
    size_t capacity;
} viewer_picture;

typedef enum { VIEWER_NOTE, VIEWER_MISTAKE, VIEWER_CLIPBOARD } viewer_tone;

typedef struct {
    viewer_tone tone;
    char *text; /* belongs to the notice */
} viewer_notice;

/* ---- For both ---- */

static inline bool viewer_looks_equal(const viewer_look *a, const viewer_look *b)
{
    return a->subject == b->subject && a->size[0] == b->size[0] && a->size[1] == b->size[1] &&
           viewer_cameras_equal(&a->camera, &b->camera) && a->palette == b->palette &&
           a->has_lines == b->has_lines && a->field == b->field && a->slice_axis == b->slice_axis &&
           a->slice_at == b->slice_at && a->range[0] == b->range[0] && a->range[1] == b->range[1];
}

/* The grid's axis that runs across (0) or down (1) the picture. */
static inline int viewer_grid_axis(const viewer_look *look, int axis)
{
    return axis + (axis >= look->slice_axis);
}

#endif
