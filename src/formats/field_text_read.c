/* Reads a grid of numbers in text for one of a model's arrays, and presents it as the items of a
 * float64 .npy file. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/fields.h"
#include "formats/number_rows.h"
#include "formats/readers.h"

typedef struct {
    double *values;
    size_t count, capacity;
    int64_t height, width;
    bool has_column_numbers; /* the first row is 0, 1, 2..., as pandas names columns */
    bool starts_with_0;      /* a lone 0 with no point, as pandas names a single column */
    bool may_lack_first;     /* as in number_rows */
} grid;

/* Once it has a row more than the array needs, only the shape matters. */
static bool keep_row(grid *g, const number_rows *rows, size_t needed)
{
    if (rows->height == 1) g->has_column_numbers = rows->facts.counts_up && !rows->index_fields;
    if (rows->height == 1)
        g->starts_with_0 = rows->width == 1 && !rows->titles && *rows->values == 0 &&
                           !rows->facts.has_point && !rows->facts.has_comma;
    if (g->count > needed) return true;
    const size_t count = g->count + rows->width;
    double *values = base_memory_fits(2.0 * (double)count * sizeof *values)
                         ? base_grow(g->values, &g->capacity, count, sizeof *values)
                         : NULL;
    if (!values) return base_out_of_memory(rows->s->err);
    memcpy(values + g->count, rows->values, rows->width * sizeof *values);
    g->values = values;
    g->count = count;
    return true;
}

static bool read_grid(base_input *in, size_t needed, grid *g, gridstep_error *err)
{
    scanner s = {.in = in, .err = err, .line = 1};
    base_input_skip_bom(in);
    if (base_input_starts_with(in, "\x89PNG"))
        return base_invalid(
            err, "%s: this is a picture, not a .npy file; write one with numpy.save", in->name);
    number_rows rows = {.s = &s};
    bool ok = scanner_refuse_foreign(&s), has_row = true;
    while (ok && has_row)
        ok = number_rows_next(&rows, &has_row) && (!has_row || keep_row(g, &rows, needed));
    g->height = (int64_t)rows.height;
    g->width = (int64_t)rows.width;
    g->may_lack_first = rows.may_lack_first && rows.width == 1;
    g->starts_with_0 &= rows.point_line != 0;
    number_rows_free(&rows);
    if (!(ok ? base_input_finish(in, err) : base_input_ok(in, err)) || !ok) return false;
    return g->height || base_invalid(err,
                                     "%s: this is not a .npy file or a grid of numbers; write one "
                                     "with numpy.save or numpy.savetxt",
                                     in->name);
}

/* Text has two axes. One axis is a row or a column, and three are the planes one below the other,
 * or a plane a row. */
static bool holds_shape(int64_t height, int64_t width, const npy_header *wanted)
{
    const int64_t *shape = wanted->shape;
    if (wanted->axes == 1) return height * width == shape[0] && (height == 1 || width == 1);
    if (wanted->axes == 2) return height == shape[0] && width == shape[1];
    return (height == shape[0] * shape[1] && width == shape[2]) ||
           (height == shape[0] && width == shape[1] * shape[2]);
}

/* With no shape to go by, a row too many or too few would shift all the values unnoticed. */
static bool check_first_row(const grid *g, const char *name, gridstep_error *err)
{
    if (g->may_lack_first)
        return base_invalid(err,
                            "%s: the line above the first number is neither a number nor a plain "
                            "name; mend it, or start it with '# '",
                            name);
    return g->height == 1 || !(g->has_column_numbers || g->starts_with_0) ||
           base_invalid(err,
                        "%s: the first row counts up, as a row of column names does; delete it, or "
                        "write its numbers with a point, as in 0.0",
                        name);
}

bool formats_open_text_array(formats_array_file *file, const npy_header *wanted,
                             gridstep_error *err)
{
    grid g = {0};
    if (!read_grid(&file->in, (size_t)core_array_cells(file->model, file->array), &g, err)) {
        free(g.values);
        return false;
    }
    if (!wanted && !check_first_row(&g, file->in.name, err)) {
        free(g.values);
        return false;
    }
    const bool skips_row =
        wanted && g.has_column_numbers && holds_shape(g.height - 1, g.width, wanted);
    npy_header *header = &file->header;
    *header = npy_header_of(CORE_FLOAT64);
    header->axes = 2;
    header->shape[0] = g.height;
    header->shape[1] = g.width;
    if (skips_row || (wanted && holds_shape(g.height, g.width, wanted))) {
        header->axes = wanted->axes;
        memcpy(header->shape, wanted->shape, sizeof header->shape);
    }
    base_input_replace(&file->in, g.values, skips_row ? (size_t)g.width * sizeof(double) : 0,
                       g.count * sizeof(double));
    return true;
}
