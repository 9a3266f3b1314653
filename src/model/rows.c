#include "model/rows.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_WORDS = 1 << 19 };

int64_t model_row_find(const uint64_t *row, int64_t width, int64_t i, bool alive)
{
    for (; i < width; i += 64 - i % 64) {
        const uint64_t matches = (alive ? row[i / 64] : ~row[i / 64]) >> (i % 64);
        if (matches) return BASE_MIN(i + __builtin_ctzll(matches), width);
    }
    return width;
}

void model_row_unpack(const uint64_t *row, int64_t width, int planes, uint8_t *cells)
{
    memset(cells, 0, (size_t)width);
    for (int plane = 0; plane < planes; plane++, row += (width + 63) / 64)
        for (int64_t i = 0; i < width; i++) cells[i] |= (uint8_t)(model_row_get(row, i) << plane);
}

bool model_each_band(model_rows source, model_box box, model_band_fn *visit, void *context,
                     gridstep_error *err)
{
    if (model_box_is_empty(box)) return true;
    const size_t words = model_row_words(box) * (size_t)source.planes;
    const int64_t height = BASE_CLAMP((int64_t)(BAND_WORDS / words), 1, box.size[MODEL_Y]);
    uint64_t *rows = reallocarray(NULL, words * (size_t)height, sizeof *rows);
    if (!rows) return base_out_of_memory(err);

    bool ok = true;
    const int64_t bottom = model_box_end(box, MODEL_Y);
    for (model_box band = box; ok && band.origin[MODEL_Y] < bottom;
         band.origin[MODEL_Y] += height) {
        band.size[MODEL_Y] = BASE_MIN(height, bottom - band.origin[MODEL_Y]);
        memset(rows, 0, words * (size_t)band.size[MODEL_Y] * sizeof *rows);
        ok = source.read(source.holder, band, rows, err) && visit(context, band, rows, err);
    }
    free(rows);
    return ok;
}

typedef struct {
    model_row_fn *visit;
    void *context;
    int64_t y;
    size_t planes;
} row_walk;

static bool visit_rows(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    row_walk *walk = context;
    for (int64_t i = 0; i < band.size[MODEL_Y]; i++, rows += walk->planes * model_row_words(band))
        if (!walk->visit(walk->context, walk->y++, rows, err)) return false;
    return true;
}

bool model_each_row(model_rows source, model_box box, model_row_fn *visit, void *context,
                    gridstep_error *err)
{
    return model_each_band(source, box, visit_rows,
                           &(row_walk){visit, context, 0, (size_t)source.planes}, err);
}

static bool read_array(void *holder, model_box box, uint64_t *rows, gridstep_error *err)
{
    (void)err;
    const model_array *array = holder;
    const model_box own = array->box, both = model_box_intersect(box, own);
    for (int64_t y = both.origin[MODEL_Y]; y < model_box_end(both, MODEL_Y); y++) {
        const uint8_t *cells = array->cells + (y - own.origin[MODEL_Y]) * own.size[MODEL_X];
        uint64_t *row =
            rows + (size_t)(y - box.origin[MODEL_Y]) * (size_t)array->planes * model_row_words(box);
        for (int plane = 0; plane < array->planes; plane++, row += model_row_words(box))
            for (int64_t x = both.origin[MODEL_X]; x < model_box_end(both, MODEL_X); x++)
                if (cells[x - own.origin[MODEL_X]] >> plane & 1)
                    model_row_set(row, x - box.origin[MODEL_X]);
    }
    return true;
}

model_rows model_array_rows(model_array *array)
{
    return (model_rows){read_array, array, array->planes};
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
    model_row_unpack(row, fill->width, fill->planes, fill->cells + y * fill->width);
    return true;
}

bool model_array_fill(uint8_t *cells, model_box box, model_rows source, gridstep_error *err)
{
    return model_each_row(source, box, fill_row,
                          &(array_fill){cells, box.size[MODEL_X], source.planes}, err);
}
