/* viewer: the program `gridstep-view`. Its main thread has the window (window/, state/, panels/ and
 * paint/) and never touches a simulation; a worker (worker/) has the simulation and never touches
 * SDL. They share nothing but a mailbox, and this is the plain data that passes through it. */
#ifndef VIEWER_MESSAGES_H
#define VIEWER_MESSAGES_H

#include <limits.h>
#include <string.h>

#include "apps/viewer/camera.h"
#include "gridstep.h"

enum { VIEWER_FRAME_RATE = 60, VIEWER_OFF_GRID = 0x161a22 };
enum { VIEWER_MAX_PARAMETERS = 256, VIEWER_MAX_SCALARS = 32, VIEWER_MAX_ARRAYS = 64 };
enum { VIEWER_MAX_PROBES = 8, VIEWER_MAX_CURVES = 4, VIEWER_CURVE_POINTS = 512 };
enum { VIEWER_MAX_ARROWS = 64 }; /* along a side of the picture */

#define VIEWER_RULE_PALETTE "ice" /* where a rule has no colours of its own */

/* ---- From the window ---- */

/* Everything that determines a picture, except the cells. */
typedef struct {
    uint64_t epoch; /* the viewer_info epoch that it was chosen for */
    int size[2];
    viewer_camera camera;
    const char *palette; /* a static string, or NULL for the default */
    bool has_lines;
    uint64_t field; /* or a constant, which are counted after the fields */
    int slice_axis; /* 2 unless the grid has three axes */
    int64_t slice_at;
    double range[2]; /* 0 and 0 to follow the values */

    gridstep_view solid; /* a volume or a surface in place of the slice */
    int shrink;          /* which is drawn with this many times fewer pixels along a side */
    bool has_cut, has_arrows;
    int64_t cut[2][3];        /* the cells at its ends */
    uint64_t arrow_fields[2]; /* across and down */
    int arrow_spacing;        /* the least, in pixels */
} viewer_view;

/* The window's current settings. The worker sees only the latest. */
typedef struct {
    viewer_view view;
    double speed;     /* steps a second, or infinity */
    int64_t probe[3]; /* the cell whose value is shown */
} viewer_settings;

typedef enum {
    VIEWER_DO_RUN,
    VIEWER_DO_PAUSE,
    VIEWER_DO_STEP,
    VIEWER_DO_FRAME,
    VIEWER_DO_STEP_BACK,
    VIEWER_DO_FRAME_BACK,
    VIEWER_DO_UNDO,
    VIEWER_DO_REDO,
    VIEWER_DO_RESET,
    VIEWER_DO_GO_TO, /* step */
    VIEWER_DO_PAINT, /* stroke, shape, index of the field; a flood's region, and value of its
                        tolerance */
    VIEWER_DO_SET_PARAMETER, /* index, value */
    VIEWER_DO_SOUP,
    VIEWER_DO_COPY,       /* region */
    VIEWER_DO_ERASE,      /* region */
    VIEWER_DO_CUT,        /* region */
    VIEWER_DO_MOVE,       /* region, turn if any, corner that it goes to */
    VIEWER_DO_FILL,       /* region, value of the density */
    VIEWER_DO_IDENTIFY,   /* region */
    VIEWER_DO_PREVIEW,    /* text, which is the pattern to paste from now on */
    VIEWER_DO_TURN_PASTE, /* turn */
    VIEWER_DO_PASTE,      /* corner, which is where its middle goes */
    VIEWER_DO_RULE,       /* text */
    VIEWER_DO_OPEN,       /* text */
    VIEWER_DO_RELOAD,
    VIEWER_DO_DRAFT,      /* text in the model's editor, to check; or none, to discard that */
    VIEWER_DO_APPLY,      /* the draft */
    VIEWER_DO_SAVE_DRAFT, /* text of a path */
    VIEWER_DO_SAVE,
    VIEWER_DO_SAVE_AS, /* text */
    VIEWER_DO_RECORD,  /* text of a film's path; or none, to end it */
    VIEWER_DO_PICTURE,
    VIEWER_DO_QUIT
} viewer_command_kind;

typedef enum { VIEWER_LINE, VIEWER_OUTLINE, VIEWER_BLOCK, VIEWER_FLOOD } viewer_shape;

/* The worker executes every command, in order. */
typedef struct {
    viewer_command_kind kind;
    bool continues;   /* a drag, so that it is undone together with the command before it */
    bool saves_first; /* any edits, and is dropped if that fails */
    gridstep_stroke stroke;
    viewer_shape shape;     /* between the stroke's ends */
    gridstep_region region; /* with no size, everything */
    gridstep_turn turn;
    int64_t corner[2];
    uint64_t step;
    size_t index;
    double value;
    char *text;     /* belongs to the command */
    uint64_t epoch; /* that the window was showing */
} viewer_command;

/* ---- From the worker ---- */

typedef struct {
    char name[64];
    double value, first_value;
    bool is_whole;
} viewer_parameter;

/* A probe of a few points has a curve over the last steps for each. One of many points has one
 * curve, across those. */
typedef struct {
    char name[64];
    uint64_t points;
    size_t length;
    float curves[VIEWER_MAX_CURVES][VIEWER_CURVE_POINTS];
} viewer_probe;

typedef struct {
    uint64_t epoch; /* 0 at first; rises when a new document needs a new view */
    uint64_t commands_done;
    char name[96], rule[256], device[96];
    char arrays[VIEWER_MAX_ARRAYS][64]; /* the names of the fields, and then of the constants */
    char model_path[PATH_MAX];          /* the file to watch, or empty */
    char error_text[768];               /* an error to show for as long as it lasts */
    char draft_error[768];              /* of the text in the model's editor */
    const char *palette;                /* the default; NULL for a rule's own colours */
    uint64_t axes, states, field_count, constant_count;
    bool is_running, is_edited, is_not_finite;
    bool has_drawing;    /* unsaved edits on the grid, rather than of the rule or the parameters */
    bool has_late_edits; /* some of those, that are no part of the start */
    bool is_stopped;     /* the stop condition held after the last step */
    bool has_preview, is_recording, is_draft_saved;
    uint64_t frames;  /* of the film */
    uint64_t formats; /* a bit for each of gridstep_format_at that can hold it */
    gridstep_region grid;
    double spacing[3];
    double ray_seconds; /* that a pixel of a volume or a surface takes */

    uint64_t step, start_step;
    uint64_t timeline[2]; /* the first step that it can go back to, and the last that was seen */
    uint64_t goal;        /* the step that it is on its way to, or UINT64_MAX */
    double steps_per_second, updates_per_second;
    bool is_bounded;
    bool is_tree;      /* HashLife took the last steps */
    bool can_jump;     /* as in gridstep_report */
    double population; /* which may be past what `stats` can say */
    gridstep_stats stats;
    uint64_t stats_step, stats_field; /* a large grid is not counted for every picture */
    bool is_stats_stale;              /* they predate a change, after which measuring failed */
    uint64_t
        stale_from;  /* what was published for this step and later ones was undone; or UINT64_MAX */
    double range[2]; /* of the picture's colours */
    double level;    /* of its surface */
    uint8_t colours[GRIDSTEP_COLOURS][3];
    int64_t probe[3];
    double probe_value; /* NaN off the grid */

    size_t parameter_count;
    viewer_parameter parameters[VIEWER_MAX_PARAMETERS];
    size_t scalar_count; /* of which only the first VIEWER_MAX_SCALARS are given */
    viewer_parameter scalars[VIEWER_MAX_SCALARS];
    size_t probe_count;
    viewer_probe probes[VIEWER_MAX_PROBES];
} viewer_info;

/* A pair of fields at evenly spaced cells, along the picture's axes. */
typedef struct {
    int64_t first[2], pitch;
    int count[2];
    float values[2][VIEWER_MAX_ARROWS * VIEWER_MAX_ARROWS];
} viewer_arrows;

typedef struct {
    viewer_view view;
    int size[2];
    uint8_t (*pixels)[4]; /* red, green, blue and alpha */
    size_t capacity;
    viewer_arrows arrows;
    size_t cut_length;
    float cut[VIEWER_CURVE_POINTS];
} viewer_picture;

/* A pattern that is about to be pasted, shrunk if it is large. */
typedef struct {
    uint64_t cells[2];
    size_t size[2];
} viewer_preview;

typedef enum {
    VIEWER_NOTE,
    VIEWER_ERROR,
    VIEWER_CLIPBOARD,
    VIEWER_IDENTITY,   /* lines of a name, a tab and a value */
    VIEWER_MODEL_TEXT, /* of a new document; empty for a rule */
    VIEWER_PREVIEW     /* whose text is a byte for each state */
} viewer_notice_kind;

typedef struct {
    viewer_notice_kind kind;
    char *text; /* belongs to the notice */
    viewer_preview preview;
} viewer_notice;

/* ---- For both ---- */

static inline bool viewer_is_solid(const viewer_view *view)
{
    return view->solid.kind != GRIDSTEP_VIEW_SLICE;
}

static inline bool viewer_solids_equal(const gridstep_view *a, const gridstep_view *b)
{
    return a->kind == b->kind && a->has_level == b->has_level && a->level == b->level &&
           a->azimuth == b->azimuth && a->elevation == b->elevation && a->zoom == b->zoom &&
           a->shift[0] == b->shift[0] && a->shift[1] == b->shift[1] && a->opacity == b->opacity;
}

static inline bool viewer_views_equal(const viewer_view *a, const viewer_view *b)
{
    return a->epoch == b->epoch && a->size[0] == b->size[0] && a->size[1] == b->size[1] &&
           viewer_cameras_equal(&a->camera, &b->camera) && a->palette == b->palette &&
           a->has_lines == b->has_lines && a->field == b->field && a->slice_axis == b->slice_axis &&
           a->slice_at == b->slice_at && a->range[0] == b->range[0] && a->range[1] == b->range[1] &&
           viewer_solids_equal(&a->solid, &b->solid) && a->shrink == b->shrink &&
           a->has_cut == b->has_cut && memcmp(a->cut, b->cut, sizeof a->cut) == 0 &&
           a->has_arrows == b->has_arrows &&
           memcmp(a->arrow_fields, b->arrow_fields, sizeof a->arrow_fields) == 0 &&
           a->arrow_spacing == b->arrow_spacing;
}

/* The grid's axis that runs across (0) or down (1) the picture. */
static inline int viewer_grid_axis(const viewer_view *view, int axis)
{
    return axis + (axis >= view->slice_axis);
}

#endif
