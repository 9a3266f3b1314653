/* A contact sheet: the thumbnails of a sweep's members in one labelled picture. */
#ifndef FORMATS_SHEET_H
#define FORMATS_SHEET_H

#include "base/text.h"
#include "formats/thumbnail.h"
#include "gridstep_private.h"

typedef struct {
    thumbnail picture; /* {0} if the member never ran */
    bool has_blown_up, has_died_out;
    uint64_t step;
} sheet_member;

typedef struct {
    gridstep_sheet_axes axes;
    sheet_member *members;
    int count;
    base_label title, field;
    double range[2]; /* of the colours; equal to have it chosen */
    uint64_t scale;  /* pixels along a cell's side, if there is room; 0 to have it chosen */
    const formats_palette *palette;
} sheet;

/* The most pixels along a thumbnail's side for which those of all the members take little memory.
 */
int sheet_thumbnail_side(int count, bool is_line);

bool sheet_save(const sheet *s, const char *path, gridstep_error *err);

/* ---- The layout, which sheet_layout.c works out for sheet_write.c ---- */

typedef enum {
    SHEET_MAP,       /* the last axis runs across, and the others down */
    SHEET_CAPTIONED, /* in reading order, each with its own caption */
    SHEET_ROWS       /* in reading order, with the first of each row labelled */
} sheet_form;

/* The pairs are across and down, and lengths are in pixels. */
typedef struct {
    sheet_form form;
    size_t axes[GRIDSTEP_SHEET_MAX_AXES], axis_count; /* those that have several values */
    bool has_only_lines, has_sizes;                   /* the second if the members differ in size */
    bool is_fitted;  /* they differ so much that each has its own magnification */
    int64_t longest; /* of their sides, in cells */
    int side;        /* the same in pixels */
    int counts[2], tile[2], pitch[2], gap[2];
    int text_scale, tile_text_scale; /* the second is for what must fit a tile's width */
    int caption_lines;
} sheet_layout;

sheet_layout sheet_lay_out(const sheet *s);

/* The size at which a member is drawn. */
canvas_box sheet_picture_size(const sheet_layout *l, const thumbnail *t);

base_label sheet_caption(const sheet *s, const sheet_layout *l, int member, int line);

/* The label of a column (direction 0) or a row (1), and the name of what they all give. */
base_label sheet_label(const sheet *s, const sheet_layout *l, int direction, int place);
base_label sheet_heading(const sheet *s, const sheet_layout *l, int direction);

/* At a scale of 1. */
int sheet_widest_label(const sheet *s, const sheet_layout *l, int direction);

#endif
