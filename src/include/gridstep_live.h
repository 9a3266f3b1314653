/* Watching and changing a simulation between steps, for the viewer. Private, as gridstep_private.h
 * is, and with the same conventions. The simulation must not be a member of a batch.
 *
 * Unless a call says otherwise, it costs as much as the cells that it names, and the rest stay on
 * the device. A call that fails for its arguments changes nothing. A `field` is a name, or NULL for
 * the first field and for a rule. */
#ifndef GRIDSTEP_LIVE_H
#define GRIDSTEP_LIVE_H

#include "gridstep_private.h"

/* ---- Pictures ---- */

enum { GRIDSTEP_COLOURS = 256 };

/* NULL past the last. */
const char *gridstep_palette_name(size_t index);

/* The colour of each of a rule's states, or of a model's range from its low end to its high one.
 * `palette` is as above. */
bool gridstep_sim_colours(gridstep_sim *sim, const char *palette, uint8_t rgb[GRIDSTEP_COLOURS][3],
                          gridstep_error *err);

/* ---- Looking ---- */

typedef struct {
    gridstep_region grid; /* along an unbounded axis, the cells that can be edited */
    bool is_bounded[2];   /* along x and y */
    bool has_colours;     /* it is a rule with colours of its own */
} gridstep_shape;

/* Does not use the device. */
gridstep_shape gridstep_sim_shape(gridstep_sim *sim);

typedef struct {
    gridstep_region extent; /* as in gridstep_state */
    bool is_bounded[2];     /* along x and y */
    gridstep_region live;   /* a rule's live cells */
    uint64_t population;
    double min, max, mean; /* of a model's field */
} gridstep_glance;

/* Reads every cell once, but spares a rule's hash. */
bool gridstep_sim_glance(gridstep_sim *sim, const char *field, gridstep_glance *glance,
                         gridstep_error *err);

/* A cell's state or value, or NaN if it is off the grid. */
bool gridstep_sim_value(gridstep_sim *sim, const char *field, const int64_t cell[3], double *value,
                        gridstep_error *err);

/* ---- Painting ---- */

/* The track of a round brush, which in three dimensions is a ball. Its part off the grid is lost.
 */
typedef struct {
    int64_t from[3], to[3];
    double radius; /* in cells; 0 draws a line one cell wide */
    double value;  /* a rule's state; a model's type rounds and clamps it */
    const char *field;
} gridstep_stroke;

/* It is limited to 2^20 cells across, and to 2^26 in all. */
bool gridstep_sim_paint(gridstep_sim *sim, const gridstep_stroke *stroke, gridstep_error *err);

/* Gives state 0 to a rule's cells in a region. */
bool gridstep_sim_erase(gridstep_sim *sim, const gridstep_region *region, gridstep_error *err);

/* Replaces all of a rule's cells as --soup, --soup-size and --seed would, and goes to step 0. A
 * density of 0 clears them. */
bool gridstep_sim_soup(gridstep_sim *sim, double density, const uint64_t size[3], uint64_t seed,
                       gridstep_error *err);

/* ---- Clips: for the clipboard, and to undo a change ---- */

/* A pattern or a whole state, on the host. */
typedef struct gridstep_clip gridstep_clip;

/* Copies the whole state: every live cell or field, the step and a model's parameters. */
bool gridstep_sim_copy(gridstep_sim *sim, gridstep_clip **out, gridstep_error *err);

/* Puts that back, into any simulation that it fits. Fields and parameters go by their names. */
bool gridstep_sim_restore(gridstep_sim *sim, const gridstep_clip *clip, gridstep_error *err);

/* Reads the text of a pattern in any format, with up to 2^24 live cells. */
bool gridstep_clip_parse(const char *text, gridstep_clip **out, gridstep_error *err);

/* Adds such a pattern's live cells to a rule's, with their box's first cell at `corner`. Refuses a
 * pattern that would not lie on the grid, or whose text embeds another rule. */
bool gridstep_sim_paste(gridstep_sim *sim, const gridstep_clip *clip, const int64_t corner[2],
                        gridstep_error *err);

/* The live cells of a region, or all if it is NULL, as RLE. The caller frees *text. It is limited
 * to 2^24 live cells. */
bool gridstep_sim_rle(gridstep_sim *sim, const gridstep_region *region, char **text,
                      gridstep_error *err);

typedef struct {
    gridstep_region region;
    uint64_t bytes;   /* of memory that it takes */
    const char *rule; /* as parsed text names it, or NULL; lives as long as the clip does */
} gridstep_clip_facts;

gridstep_clip_facts gridstep_clip_describe(const gridstep_clip *clip);

/* Each hold takes one more destroy. Both accept NULL. */
gridstep_clip *gridstep_clip_hold(gridstep_clip *clip);
void gridstep_clip_destroy(gridstep_clip *clip);

/* ---- Changing the rule or the model ---- */

/* Creates a simulation on the same device that goes on from this one, whose cells all pass through
 * the host. The original stays as it is.
 *
 * For a rule, params->rule and rules_dir count. The grid stays unless the rule has a suffix, and
 * live cells off a new grid are refused unless params->crop is set. States that the rule lacks
 * become its highest.
 *
 * For a model, params->input is read as by gridstep_sim_create. If its size and type are the same
 * and the original is finite, the step stays, and so does each field of the same name. */
bool gridstep_sim_succeed(gridstep_sim *sim, const gridstep_sim_params *params, gridstep_sim **out,
                          gridstep_error *err);

#endif
