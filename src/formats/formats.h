/* formats: bytes to patterns, and cells to bytes, with one file for each direction of a format.
 * fields.h has the same for models. Depends on model. Keeps no state. */
#ifndef FORMATS_H
#define FORMATS_H

#include "base/input.h"
#include "base/output.h"
#include "core/pattern.h"
#include "core/quadtree.h"
#include "formats/colours.h"

/* Opens a file, a built-in example, or "-". */
bool formats_open(const char *input, base_input *in, gridstep_error *err);

/* Tells the format by its content. The caller frees *pattern even after a failure. */
bool formats_read(base_input *in, base_warner warner, core_pattern *pattern, gridstep_error *err);

/* What is known of a file's cells, which in a macrocell file may lie past any coordinate. */
typedef struct {
    const char *format;
    core_outline outline; /* from the corner that core_pattern_corner gives */
} formats_summary;

/* formats_read, except that a macrocell file is measured and not expanded. */
bool formats_summarise(base_input *in, base_warner warner, core_pattern *pattern,
                       formats_summary *summary, gridstep_error *err);

/* What a writer is given. */
typedef struct {
    core_rows cells;
    core_box live;   /* what a pattern file holds */
    core_box region; /* what an array or picture shows */
    const core_rule *rule;
    core_domain domain;
    uint64_t step;
    uint64_t scale; /* pixels along a cell's side; at least 1 */
    base_warner warner;
    const formats_palette *palette;
} formats_frame;

/* A picture cannot be empty, so an empty plane shows one dead cell. */
static inline core_box formats_picture_box(core_box region)
{
    return core_box_is_empty(region) ? (core_box){.size = {1, 1}} : region;
}

/* Writes the format that the extension names, whole or not at all; "-" prints RLE. A picture that
 * must be shrunk is the engine's to write. */
bool formats_save(const char *path, const formats_frame *frame, gridstep_error *err);

/* Whether the path names a format that holds this rule's cells. */
bool formats_suits_cells(const char *path, const core_rule *rule, gridstep_error *err);

/* The single formats, for formats.c. */
bool formats_write_rle(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_plaintext(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_macrocell(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_npy(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_png(base_output *out, const formats_frame *frame, gridstep_error *err);

/* Writes `note` and then a line about the grid, if Golly has no suffix for it. */
void formats_write_grid(base_output *out, const char *note, const formats_frame *frame);

/* Ends a pattern file with its rule's text, if that came from a pattern file. */
void formats_write_embedded_rule(base_output *out, const core_rule *rule);

/* Whether the readers take this box as a corner and a size. */
bool formats_is_readable(core_box live);

/* For a pattern that has walked, or stretches, beyond what the readers take. */
void formats_warn_past_limit(const base_output *out, const formats_frame *frame);

/* Refuses a box of the plane that is too large to write at a byte a cell. In npy_write.c. */
bool formats_check_area(const base_output *out, const formats_frame *frame, core_box box,
                        gridstep_error *err);

/* These start comments that gridstep reads back and other programs ignore. */
#define FORMATS_RLE_NOTE "#C gridstep "
#define FORMATS_PLAINTEXT_NOTE "!gridstep "
#define FORMATS_NPY_MAGIC "\x93NUMPY"

/* Opens the built-in example of this name, if there is one. */
bool formats_open_example(const char *name, base_input *in);

#endif
