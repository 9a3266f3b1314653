#include "core/rows.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { BAND_WORDS = 1 << 19 };

/* Bit i of the low eight, as the low bit of byte i. */
static uint64_t spread_bits(uint64_t bits)
{
    const uint64_t one_in_each = (bits & 255) * 0x0101010101010101 & 0x8040201008040201;
    return (one_in_each + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
}

void core_row_unpack_part(const uint64_t *row, int64_t width, int planes, int64_t first,
                          int64_t count, uint8_t *cells)
{
    const int64_t words = (width + 63) / 64;
    for (int64_t i = 0; i < count; i += 8) {
        const int64_t x = first + i;
        uint64_t eight = 0;
        for (int p = 0; p < planes; p++)
            eight |= spread_bits(row[p * words + x / 64] >> x % 64) << p;
        eight = htole64(eight);
        if (count - i >= 8)
            memcpy(cells + i, &eight, 8);
        else
            memcpy(cells + i, &eight, (size_t)(count - i));
    }
}

bool core_each_band(core_rows source, core_box box, core_band_fn *visit, void *context,
                    gridstep_error *err)
{
    if (core_box_is_empty(box)) return true;
    const size_t words = core_row_words(box) * (size_t)source.planes;
    const int64_t height = BASE_CLAMP((int64_t)(BAND_WORDS / words), 1, box.size[CORE_Y]);
    uint64_t *rows = base_memory_fits(8.0 * (double)words)
                         ? reallocarray(NULL, words * (size_t)height, sizeof *rows)
                         : NULL;
    if (!rows) return base_out_of_memory(err);

    bool ok = true;
    const int64_t bottom = core_box_end(box, CORE_Y);
    for (core_box band = box; ok && band.origin[CORE_Y] < bottom; band.origin[CORE_Y] += height) {
        band.size[CORE_Y] = BASE_MIN(height, bottom - band.origin[CORE_Y]);
        memset(rows, 0, words * (size_t)band.size[CORE_Y] * sizeof *rows);
        ok = source.read(source.owner, band, rows, err) && visit(context, band, rows, err);
    }
    free(rows);
    return ok;
}

typedef struct {
    core_row_fn *visit;
    void *context;
    int64_t y;
    size_t planes;
} row_walk;

static bool visit_rows(void *context, core_box band, const uint64_t *rows, gridstep_error *err)
{
    row_walk *walk = context;
    for (int64_t i = 0; i < band.size[CORE_Y]; i++, rows += walk->planes * core_row_words(band))
        if (!walk->visit(walk->context, walk->y++, rows, err)) return false;
    return true;
}

bool core_each_row(core_rows source, core_box box, core_row_fn *visit, void *context,
                   gridstep_error *err)
{
    return core_each_band(source, box, visit_rows,
                          &(row_walk){visit, context, 0, (size_t)source.planes}, err);
}

static bool read_array(void *owner, core_box box, uint64_t *rows, gridstep_error *err)
{
    (void)err;
    const core_array *array = owner;
    const core_box own = array->box, both = core_box_intersect(box, own);
    for (int64_t y = both.origin[CORE_Y]; y < core_box_end(both, CORE_Y); y++) {
        const uint8_t *cells = array->cells + (y - own.origin[CORE_Y]) * own.size[CORE_X];
        uint64_t *row =
            rows + (size_t)(y - box.origin[CORE_Y]) * (size_t)array->planes * core_row_words(box);
        for (int plane = 0; plane < array->planes; plane++, row += core_row_words(box))
            for (int64_t x = both.origin[CORE_X]; x < core_box_end(both, CORE_X); x++)
                if (cells[x - own.origin[CORE_X]] >> plane & 1)
                    core_row_set(row, x - box.origin[CORE_X]);
    }
    return true;
}

core_rows core_array_rows(core_array *array)
{
    return (core_rows){read_array, array, array->planes};
}

typedef struct {
    uint8_t *cells;
    int64_t width;
    int planes;
} array_fill;

static bool fill_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)err;
    const array_fill *fill = context;
    core_row_unpack(row, fill->width, fill->planes, fill->cells + y * fill->width);
    return true;
}

bool core_array_fill(uint8_t *cells, core_box box, core_rows source, gridstep_error *err)
{
    return core_each_row(source, box, fill_row,
                         &(array_fill){cells, box.size[CORE_X], source.planes}, err);
}
