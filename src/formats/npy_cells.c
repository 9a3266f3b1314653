#include "formats/npy_cells.h"

#include <inttypes.h>
#include <string.h>

enum { BATCH = 1024 };

bool npy_cells_open(npy_cells *cells, base_input *in, core_pattern *pattern, gridstep_error *err)
{
    *cells = (npy_cells){{in}, pattern};
    const npy_header *header = &cells->items.header;
    if (!npy_read_header(in, &cells->items.header, err)) return false;
    const int axes = header->axes;
    if (axes < 1 || axes > 2)
        return base_invalid(err, "%s: the array has %d axes, but a rule needs the shape (H, W)",
                            in->name, axes);
    const int64_t width = header->shape[axes - 1], height = axes == 2 ? header->shape[0] : 1;
    if (width < 1 || height < 1) return base_invalid(err, "%s: the array is empty", in->name);
    cells->box.size[CORE_X] = pattern->size[CORE_X] = width;
    cells->box.size[CORE_Y] = pattern->size[CORE_Y] = height;
    core_domain_resize(&pattern->domain, pattern->size);
    return true;
}

void npy_cells_free(npy_cells *cells)
{
    npy_items_free(&cells->items);
    core_bitmap_free(&cells->row);
}

static bool convert_states(const npy_cells *c, npy_run run, uint8_t *states, gridstep_error *err)
{
    static const unsigned char zero[32];
    const size_t size = c->items.header.item_size;
    const unsigned char *item = run.bytes;
    for (int64_t i = 0; i < run.count; i++, item += size) {
        states[i] = *item;
        if (size == 1 && *item <= BASE_MIN(c->pattern->highest_state, INT8_MAX)) continue;
        states[i] = 0;
        if (memcmp(item, zero, size) == 0) continue;
        const long double value = npy_value(&c->items.header, item);
        const bool is_state = value >= 0 && value <= UINT8_MAX && value == (uint8_t)value;
        if (is_state) states[i] = (uint8_t)value;
        if (is_state && states[i] <= c->pattern->highest_state) continue;
        const int64_t x = (run.first + i) % c->box.size[CORE_X];
        const int64_t y = (run.first + i) / c->box.size[CORE_X];
        if (!is_state)
            return base_invalid(err,
                                "%s: the value at [%" PRId64 ", %" PRId64
                                "] is %.17Lg, but a state is a whole number from 0 to 255",
                                c->items.in->name, y, x, value);
        core_pattern_note_state(c->pattern,
                                (core_state_location){.index = {x, y}, .state = states[i]});
    }
    return true;
}

static bool read_states(npy_cells *c, int64_t count, uint8_t *states, gridstep_error *err)
{
    npy_run run;
    for (int64_t done = 0; done < count; done += run.count)
        if (!npy_items_take(&c->items, count - done, &run, err) ||
            !convert_states(c, run, states + done, err))
            return false;
    return true;
}

/* ---- Row by row ---- */

static bool read_row(npy_cells *c, gridstep_error *err)
{
    const int64_t width = c->box.size[CORE_X], words = (int64_t)core_row_words(c->box);
    for (int64_t x = 0; x < width; x += BATCH) {
        uint8_t states[BATCH] = {0};
        const int64_t count = BASE_MIN(BATCH, width - x);
        if (!read_states(c, count, states, err)) return false;
        for (int plane = 0; plane < c->row.planes; plane++)
            for (int64_t i = 0; i < count; i += 64)
                c->row.words[plane * words + (x + i) / 64] = core_pack_plane(states + i, plane);
    }
    return true;
}

static bool read_rows(void *owner, core_box box, uint64_t *rows, gridstep_error *err)
{
    npy_cells *c = owner;
    const int64_t end = BASE_MIN(core_box_end(box, CORE_Y), core_box_end(c->box, CORE_Y));
    for (int64_t *y = &c->row.box.origin[CORE_Y]; *y < end; ++*y) {
        if (!read_row(c, err)) return false;
        core_bitmap_paste(&c->row, box, rows);
    }
    return true;
}

bool npy_cells_rows(npy_cells *cells, const int64_t corner[CORE_AXES], int planes, core_rows *rows,
                    gridstep_error *err)
{
    memcpy(cells->box.origin, corner, sizeof cells->box.origin);
    core_box first = cells->box;
    first.size[CORE_Y] = 1;
    *rows = (core_rows){read_rows, cells, planes};
    return core_bitmap_make(&cells->row, first, planes, err);
}

/* ---- All at once ---- */

bool npy_cells_read_all(npy_cells *cells, gridstep_error *err)
{
    const int64_t width = cells->box.size[CORE_X];
    uint8_t states[BATCH];
    for (int64_t y = 0; y < cells->box.size[CORE_Y]; y++) {
        for (int64_t x = 0; x < width; x += BATCH) {
            const int64_t count = BASE_MIN(BATCH, width - x);
            if (!read_states(cells, count, states, err) ||
                !core_cells_add_states(&cells->pattern->cells, x, y, states, (size_t)count, err))
                return false;
        }
    }
    return true;
}

bool formats_read_npy(scanner *s)
{
    npy_cells cells;
    const bool ok = npy_cells_open(&cells, s->in, s->pattern, s->err) &&
                    npy_cells_read_all(&cells, s->err) &&
                    npy_items_end(&cells.items, s->logger, s->err);
    npy_cells_free(&cells);
    return ok;
}
