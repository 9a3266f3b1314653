/* Reads a .npy array of zeros and ones as a bounded grid. */
#include <inttypes.h>
#include <stdlib.h>

#include "formats/formats.h"
#include "formats/npy_header.h"

/* The file holds `lines` runs of `length` items: rows in C order, columns in Fortran's. */
typedef struct {
    base_input *in;
    npy_header header;
    int64_t length, lines;
} reader;

/* Reads items `first` and on of a line, at most 64, into the bits of a word. */
static bool read_word(const reader *r, int64_t line, int64_t first, uint64_t *bits,
                      gridstep_error *err)
{
    const size_t count = (size_t)BASE_MIN(64, r->length - first), size = r->header.item_size;
    if (base_input_look(r->in, count * size) < count * size)
        return base_invalid(err, "%s: the file ends before the array does; is it cut short?",
                            r->in->name);
    *bits = 0;
    for (size_t i = 0; i < count; i++, r->in->at += size) {
        if (size == 1 && *r->in->at <= 1) {
            *bits |= (uint64_t)*r->in->at << i;
            continue;
        }
        const long double value = npy_value(&r->header, r->in->at);
        const int64_t along = first + (int64_t)i;
        const bool by_columns = r->header.fortran_order;
        if (value != 0 && value != 1)
            return base_invalid(err,
                                "%s: the value at [%" PRId64 ", %" PRId64
                                "] is %.17Lg, but the rule's states are 0 and 1",
                                r->in->name, by_columns ? along : line, by_columns ? line : along,
                                value);
        *bits |= (uint64_t)(value == 1) << i;
    }
    return true;
}

static bool read_lines(const reader *r, model_cells *cells, gridstep_error *err)
{
    for (int64_t line = 0; line < r->lines; line++) {
        for (int64_t first = 0; first < r->length; first += 64) {
            uint64_t bits;
            if (!read_word(r, line, first, &bits, err) ||
                !model_cells_add_word(cells, first, line, bits, err))
                return false;
        }
    }
    return true;
}

/* Turns columns into rows, 64 rows at a time. `slice` has room for a word of every column. */
static bool transpose(const reader *r, model_cells *columns, uint64_t *slice, model_cells *rows,
                      gridstep_error *err)
{
    const model_rows source = model_cells_rows(columns);
    for (int64_t y = 0; y < r->length; y++) {
        if (y % 64 == 0) {
            for (int64_t x = 0; x < r->lines; x++) slice[x] = 0;
            if (!source.read(source.holder, (model_box){{y, 0}, {64, r->lines}}, slice, err))
                return false;
        }
        for (int64_t first = 0; first < r->lines; first += 64) {
            uint64_t bits = 0;
            for (int64_t i = 0; i < BASE_MIN(64, r->lines - first); i++)
                bits |= (slice[first + i] >> (y % 64) & 1) << i;
            if (!model_cells_add_word(rows, first, y, bits, err)) return false;
        }
    }
    return true;
}

static bool read_columns(const reader *r, model_cells *cells, gridstep_error *err)
{
    model_cells columns = {0};
    bool ok = read_lines(r, &columns, err);
    /* Only now is the header's size known to be honest. */
    uint64_t *slice = ok ? calloc((size_t)r->lines, sizeof *slice) : NULL;
    if (ok) ok = slice ? transpose(r, &columns, slice, cells, err) : base_out_of_memory(err);
    free(slice);
    model_cells_free(&columns);
    return ok;
}

bool formats_read_npy(base_input *in, base_warner warner, model_pattern *pattern,
                      gridstep_error *err)
{
    reader r = {.in = in};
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
        base_warn(warner, "%s: ignored the data after the array", in->name);
    return true;
}
