/* formats: bytes to patterns, and cells to bytes, with one file for each direction of a format.
 * fields.h has the same for models. Depends on model. Keeps no state. */
#ifndef FORMATS_H
#define FORMATS_H

#include "base/input.h"
#include "base/output.h"
#include "model/pattern.h"

/* Opens a file, a built-in example, or "-". */
bool formats_open(const char *input, base_input *in, gridstep_error *err);

/* Tells the format by its content. The caller frees *pattern even after a failure. */
bool formats_read(base_input *in, base_warner warner, model_pattern *pattern, gridstep_error *err);

/* What a writer is given. */
typedef struct {
    model_rows cells;
    model_box live;   /* what a pattern file holds */
    model_box region; /* what an array or picture shows */
    const model_rule *rule;
    model_domain domain;
    uint64_t step;
    uint64_t scale; /* pixels along a cell's side; at least 1 */
    base_warner warner;
} formats_frame;

/* Writes the format that the extension names, whole or not at all; "-" prints RLE. */
bool formats_save(const char *path, const formats_frame *frame, gridstep_error *err);

/* Whether the path names a format that holds a rule's cells. */
bool formats_suits_cells(const char *path, gridstep_error *err);

/* In any case of letters. `extension` starts with its dot. */
bool formats_has_extension(const char *path, const char *extension);

/* The single formats, for formats.c. */
bool formats_read_rle(base_input *in, base_warner warner, model_pattern *pattern,
                      gridstep_error *err);
bool formats_read_npy(base_input *in, base_warner warner, model_pattern *pattern,
                      gridstep_error *err);
bool formats_write_rle(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_npy(base_output *out, const formats_frame *frame, gridstep_error *err);
bool formats_write_png(base_output *out, const formats_frame *frame, gridstep_error *err);

/* Starts the comment that holds a grid for which Golly has no suffix. Its size and boundary follow.
 */
#define FORMATS_RLE_GRID "#C gridstep grid:"
#define FORMATS_NPY_MAGIC "\x93NUMPY"

/* Opens the built-in example of this name, if there is one. */
bool formats_open_example(const char *name, base_input *in);

#endif
