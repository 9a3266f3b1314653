/* A contact sheet: the thumbnails of a sweep's members in one labelled picture. */
#ifndef FORMATS_SHEET_H
#define FORMATS_SHEET_H

#include "base/text.h"
#include "formats/thumbnail.h"
#include "gridstep.h"

typedef struct {
    thumbnail picture; /* {0} if the member never ran */
    bool is_nonfinite, has_died_out;
    uint64_t step;
} sheet_member;

typedef struct {
    gridstep_sheet_axes axes;
    sheet_member *members;
    int count;
    base_str title, field;
    double range[2]; /* of the colours; equal to have it chosen */
    uint64_t scale;  /* pixels along a cell's side, if there is room; 0 to have it chosen */
    const formats_palette *palette;
} sheet;

/* The maximum side of a thumbnail in pixels, chosen so that all of them take little memory. */
int sheet_thumbnail_side(int count, bool is_line);

bool sheet_save(const sheet *s, const char *path, gridstep_error *err);

/* ---- The layout, which sheet_layout.c works out for sheet_write.c ---- */

typedef enum {
    SHEET_MAP,       /* the last axis runs across, and the others down */
    SHEET_CAPTIONED, /* in reading order, each with its own caption */
    SHEET_ROWS       /* in reading order, with the first of each row labelled */
} sheet_style;

/* The pairs are across and down, and lengths are in pixels. */
typedef struct {
    sheet_style form;
    size_t axes[GRIDSTEP_SHEET_MAX_AXES], axis_count; /* those that have several values */
    bool has_only_lines, has_sizes; /* `has_sizes` if the members differ in size */
    bool is_fitted;  /* the sizes differ so much that each member has its own scale */
    int64_t longest; /* the longest side of any member, in cells */
    int side;        /* that side in pixels */
    int counts[2], tile[2], pitch[2], gap[2];
    /* `tile_text_scale` is for text that must fit a tile's width */
    int text_scale, tile_text_scale;
    int caption_lines;
} sheet_layout;

sheet_layout sheet_lay_out(const sheet *s);

/* The size at which a member is drawn. */
canvas_box sheet_picture_size(const sheet_layout *l, const thumbnail *t);

base_str sheet_caption(const sheet *s, const sheet_layout *l, int member, int line);

/* The label of a column (direction 0) or a row (1), and the name of what they all give. */
base_str sheet_label(const sheet *s, const sheet_layout *l, int direction, int place);
base_str sheet_heading(const sheet *s, const sheet_layout *l, int direction);

/* At a scale of 1. */
int sheet_widest_label(const sheet *s, const sheet_layout *l, int direction);

#endif
