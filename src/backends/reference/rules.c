/* What each kind of rule makes of a cell's neighbourhood. */
#include <stdlib.h>

#include "backends/reference/reference.h"

/* Map and range rules agree on what follows birth and survival. */
static uint8_t next_state(unsigned state, bool is_born, bool survives, unsigned states)
{
    if (state == 0) return is_born;
    if (state == 1 && survives) return 1;
    return state + 1 < states ? (uint8_t)(state + 1) : 0;
}

/* In these, `row` is the first cell of a row, and the one below it is `pitch` further on. */
static void map_row(const core_rule *rule, uint64_t step, const uint8_t *row, int64_t pitch,
                    int64_t width, uint8_t *restrict next)
{
    for (int64_t x = 0; x < width; x++) {
        unsigned block = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) block = 2 * block + (row[dy * pitch + x + dx] == 1);
        const bool lives = core_map_get(&rule->maps[step % 2], block);
        next[x] = next_state(row[x], lives, lives, (unsigned)rule->states);
    }
}

static void tree_row(const core_rule *rule, const uint8_t *row, int64_t pitch, int64_t width,
                     uint8_t *restrict next)
{
    const core_tree tree = rule->tree;
    int64_t order[9];
    for (int i = 0; i < tree.cells; i++) {
        const int cell = core_tree_cell(&tree, i);
        order[i] = (cell / 3 - 1) * pitch + cell % 3 - 1;
    }
    for (int64_t x = 0; x < width; x++) {
        size_t entry = tree.root;
        for (int i = 0; i < tree.cells; i++)
            entry = tree.entries[entry * (size_t)rule->states + row[x + order[i]]];
        next[x] = (uint8_t)entry;
    }
}

/* before[i] becomes the number of ones among the first i cells. */
static void count_ones(const uint8_t *cells, int64_t length, uint32_t *before)
{
    for (int64_t i = 0; i < length; i++) before[i + 1] = before[i] + (cells[i] == 1);
}

static bool apply_range(const core_rule *rule, const uint8_t *padded, const int64_t size[CORE_AXES],
                        uint8_t *next, gridstep_error *err)
{
    const int radius = rule->radius, side = 2 * radius + 1;
    const int64_t width = size[CORE_X], pitch = width + side - 1;
    /* count_ones of the last `side` padded rows, and then the neighbourhood counts of one row. */
    uint32_t *rows = calloc((size_t)(side * (pitch + 1) + width), sizeof *rows);
    if (!rows) return base_out_of_memory(err);
    uint32_t *counts = rows + side * (pitch + 1);
    for (int64_t y = 1 - side; y < size[CORE_Y]; y++) {
        const int64_t newest = y + side - 1;
        count_ones(padded + newest * pitch, pitch, rows + newest % side * (pitch + 1));
        if (y < 0) continue;
        for (int dy = -radius; dy <= radius; dy++) {
            const uint32_t *before = rows + (y + radius + dy) % side * (pitch + 1) + radius;
            const int reach = core_range_reach(rule->range.shape, radius, dy);
            for (int64_t x = 0; x < width; x++)
                counts[x] += before[x + reach + 1] - before[x - reach];
        }
        for (int64_t x = 0; x < width; x++) {
            const uint8_t outcome = rule->range.outcomes[counts[x]];
            *next++ = next_state(padded[(y + radius) * pitch + radius + x], outcome & CORE_BORN,
                                 outcome & CORE_SURVIVES, (unsigned)rule->states);
            counts[x] = 0;
        }
    }
    free(rows);
    return true;
}

bool reference_apply(const core_rule *rule, uint64_t step, const uint8_t *padded,
                     const int64_t size[CORE_AXES], uint8_t *next, gridstep_error *err)
{
    if (rule->kind == CORE_RANGE) return apply_range(rule, padded, size, next, err);
    const int64_t width = size[CORE_X], pitch = width + 2;
    for (int64_t y = 0; y < size[CORE_Y]; y++) {
        const uint8_t *row = padded + (y + 1) * pitch + 1;
        if (rule->kind == CORE_MAP) map_row(rule, step, row, pitch, width, next + y * width);
        if (rule->kind == CORE_TREE) tree_row(rule, row, pitch, width, next + y * width);
    }
    return true;
}
