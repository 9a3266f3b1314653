/* formats: files to patterns and arrays, and states to files, with one source file for each
 * direction of a format. table.h lists the formats. It keeps no state. */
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
bool formats_read(base_input *in, base_logger logger, core_pattern *pattern, gridstep_error *err);

/* What is known of a file's cells, which in a macrocell file may lie past any coordinate. */
typedef struct {
    const char *format;
    core_bounds outline; /* from the corner that core_pattern_corner gives */
} formats_summary;

/* formats_read, except that a macrocell file is measured and not expanded. */
bool formats_summarise(base_input *in, base_logger logger, core_pattern *pattern,
                       formats_summary *summary, gridstep_error *err);

#endif
