/* The writers of single formats, for the table in table.c, and what they are given. */
#ifndef FORMATS_WRITERS_H
#define FORMATS_WRITERS_H

#include "base/output.h"
#include "core/state.h"
#include "formats/colours.h"

/* The part of a state that a file shows. A model's fields are finite; a constant may not be. */
typedef struct {
    core_state state;
    core_block region; /* what an array holds; a pattern file holds all the live cells */
    /* A format that holds one array takes the first. A lone one may be a constant. */
    int first_field, field_count;
    int constant_count; /* that follow those, for a format that holds constants too */

    /* A picture shows the region's extent in the plane where slice_axis is slice_at. */
    int slice_axis;
    int64_t slice_at;
    double range[2]; /* of its colours; equal for that of the values shown */
    uint64_t scale;  /* pixels along a cell's side; at least 1 */
    const formats_palette *palette;
    gridstep_view volume; /* unless its kind is a slice, a picture shows all of the region */

    base_logger logger;
} formats_view;

static inline bool formats_shows_volume(const formats_view *view)
{
    return view->volume.kind != GRIDSTEP_VIEW_SLICE;
}

/* What a picture shows. It cannot be empty, so an empty plane shows one dead cell. */
static inline core_box formats_picture_box(const formats_view *view)
{
    const int x = core_plane_axis(view->slice_axis, CORE_X);
    const int y = core_plane_axis(view->slice_axis, CORE_Y);
    const core_box box = {{view->region.origin[x], view->region.origin[y]},
                          {view->region.size[x], view->region.size[y]}};
    return core_box_is_empty(box) ? (core_box){.size = {1, 1}} : box;
}

typedef bool formats_write_fn(base_output *out, const formats_view *view, gridstep_error *err);
formats_write_fn formats_write_rle, formats_write_plaintext, formats_write_macrocell,
    formats_write_rle3, formats_write_npy, formats_write_npz, formats_write_vti;

/* Refuses any job but a 3D rule on a grid that RLE3 can state. */
bool formats_check_rle3(const char *path, const core_job *job, gridstep_error *err);

/* For a rule's cells that need no shrinking. Its palette's indices are their states. */
formats_write_fn formats_write_png;

/* Writes a block of a model's array as this machine stores it. */
bool formats_write_values(base_output *out, const core_state *state, int array, core_block block,
                          core_type as, gridstep_error *err);

/* Writes `note` and then a line about the grid, if Golly has no suffix for it. */
void formats_write_grid(base_output *out, const char *note, const formats_view *view);

/* Ends a pattern file with its rule's text, if that came from a pattern file. */
void formats_write_embedded_rule(base_output *out, const core_rule *rule);

/* The same in comments, since Golly refuses any other text in a macrocell file. */
void formats_write_rule_in_comments(base_output *out, const core_rule *rule);

/* Whether the readers take this box as a corner and a size. */
bool formats_is_readable(core_box live);

/* Warns of a pattern that has moved, or stretches, beyond what the readers take. */
void formats_warn_past_limit(const base_output *out, const formats_view *view);

/* Refuses a box of the plane that is too large to write at a byte a cell. */
bool formats_check_area(const char *path, const formats_view *view, core_box box,
                        gridstep_error *err);

#endif
