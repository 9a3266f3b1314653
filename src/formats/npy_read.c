/* Reads a .npy array of states as a bounded grid. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/npy_header.h"
#include "formats/readers.h"

enum { BATCH = 1024 }; /* this many of the largest items fit in the input's lookahead */

/* The file holds `lines` runs of `length` items: rows in C order, columns in Fortran's. */
typedef struct {
    base_input *in;
    model_pattern *pattern;
    npy_header header;
    int64_t length, lines;
} reader;

/* Reads `count` items of a line, from `first` on. */
static bool read_states(const reader *r, int64_t line, int64_t first, size_t count, uint8_t *states,
                        gridstep_error *err)
{
    static const unsigned char zero[32];
    const size_t size = r->header.item_size;
    if (base_input_look(r->in, count * size) < count * size)
        return base_invalid(err, "%s: the file ends before the array does; is it cut short?",
                            r->in->name);
    const unsigned char *item = r->in->at;
    r->in->at += count * size;
    for (size_t i = 0; i < count; i++, item += size) {
        states[i] = *item;
        if (size == 1 && *item <= BASE_MIN(r->pattern->highest_state, INT8_MAX)) continue;
        states[i] = 0;
        if (memcmp(item, zero, size) == 0) continue;
        const long double value = npy_value(&r->header, item);
        const int64_t along = first + (int64_t)i;
        const int64_t x = r->header.fortran_order ? line : along;
        const int64_t y = r->header.fortran_order ? along : line;
        if (!(value >= 0 && value <= UINT8_MAX) || value != (uint8_t)value)
            return base_invalid(err,
                                "%s: the value at [%" PRId64 ", %" PRId64
                                "] is %.17Lg, but a state is a whole number from 0 to 255",
                                r->in->name, y, x, value);
        states[i] = (uint8_t)value;
        model_pattern_saw(r->pattern, (model_sighting){.index = {x, y}, .state = states[i]});
    }
    return true;
}

static bool read_lines(const reader *r, model_cells *cells, gridstep_error *err)
{
    uint8_t states[BATCH];
    for (int64_t line = 0; line < r->lines; line++) {
        for (int64_t first = 0; first < r->length; first += BATCH) {
            const size_t count = (size_t)BASE_MIN(BATCH, r->length - first);
            if (!read_states(r, line, first, count, states, err) ||
                !model_cells_add_states(cells, first, line, states, count, err))
                return false;
        }
    }
    return true;
}

/* Turns columns into rows, 64 rows at a time. `slice` has room for 64 cells of every column. */
static bool transpose(const reader *r, model_rows columns, uint64_t *slice, model_cells *rows,
                      gridstep_error *err)
{
    const int planes = columns.planes;
    uint8_t states[BATCH];
    for (int64_t y = 0; y < r->length; y++) {
        if (y % 64 == 0) {
            for (int64_t i = 0; i < r->lines * planes; i++) slice[i] = 0;
            if (!columns.read(columns.holder, (model_box){{y, 0}, {64, r->lines}}, slice, err))
                return false;
        }
        for (int64_t first = 0; first < r->lines; first += BATCH) {
            const int64_t count = BASE_MIN(BATCH, r->lines - first);
            for (int64_t i = 0; i < count; i++)
                states[i] =
                    (uint8_t)model_row_state(slice + (first + i) * planes, 64, planes, y % 64);
            if (!model_cells_add_states(rows, first, y, states, (size_t)count, err)) return false;
        }
    }
    return true;
}

static bool read_columns(const reader *r, model_cells *cells, gridstep_error *err)
{
    model_cells columns = {0};
    bool ok = read_lines(r, &columns, err);
    const model_rows source = model_cells_rows(&columns);
    /* Only now is the header's size known to be honest. */
    uint64_t *slice = ok ? calloc((size_t)(r->lines * source.planes), sizeof *slice) : NULL;
    if (ok) ok = slice ? transpose(r, source, slice, cells, err) : base_out_of_memory(err);
    free(slice);
    model_cells_free(&columns);
    return ok;
}

bool formats_read_npy(scanner *s)
{
    base_input *in = s->in;
    model_pattern *pattern = s->pattern;
    gridstep_error *err = s->err;
    reader r = {in, pattern};
    if (!npy_read_header(in, &r.header, err)) return false;
    const int axes = r.header.axes;
    if (axes < 1 || axes > 2)
        return base_invalid(err, "%s: the array has %d axes, but a rule needs the shape (H, W)",
                            in->name, axes);
    const int64_t width = r.header.shape[axes - 1], height = axes == 2 ? r.header.shape[0] : 1;
    if (width < 1 || height < 1) return base_invalid(err, "%s: the array is empty", in->name);

    pattern->size[MODEL_X] = width;
    pattern->size[MODEL_Y] = height;
    model_domain_resize(&pattern->domain, pattern->size);
    const bool by_columns = r.header.fortran_order;
    r.length = by_columns ? height : width;
    r.lines = by_columns ? width : height;
    if (!(by_columns ? read_columns : read_lines)(&r, &pattern->cells, err)) return false;
    if (base_input_peek(in) != BASE_INPUT_END)
        base_warn(s->warner, "%s: ignored the data after the array", in->name);
    return true;
}
