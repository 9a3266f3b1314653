/* What each kind of rule makes of a cell's neighbourhood. */
#include <stdlib.h>

#include "reference/reference.h"

/* Map and range rules agree on what follows birth and survival. */
static uint8_t next_state(unsigned state, bool is_born, bool survives, unsigned states)
{
    if (state == 0) return is_born;
    if (state == 1 && survives) return 1;
    return state + 1 < states ? (uint8_t)(state + 1) : 0;
}

/* In these, `row` is the first cell of a row, and the one below it is `pitch` further on. */
static void map_row(const model_rule *rule, uint64_t step, const uint8_t *row, int64_t pitch,
                    int64_t width, uint8_t *restrict next)
{
    for (int64_t x = 0; x < width; x++) {
        unsigned block = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) block = 2 * block + (row[dy * pitch + x + dx] == 1);
        const bool lives = model_map_get(&rule->maps[step % 2], block);
        next[x] = next_state(row[x], lives, lives, (unsigned)rule->states);
    }
}

static void tree_row(const model_rule *rule, const uint8_t *row, int64_t pitch, int64_t width,
                     uint8_t *restrict next)
{
    const model_tree tree = rule->tree;
    int64_t order[9];
    for (int i = 0; i < tree.cells; i++) {
        const int cell = model_tree_cell(&tree, i);
        order[i] = (cell / 3 - 1) * pitch + cell % 3 - 1;
    }
    for (int64_t x = 0; x < width; x++) {
        size_t entry = tree.root;
        for (int i = 0; i < tree.cells; i++)
            entry = tree.entries[entry * (size_t)rule->states + row[x + order[i]]];
        next[x] = (uint8_t)entry;
    }
}

/* `counts` has room for the row, and `before` for one more than a padded row. */
static void range_row(const model_rule *rule, const uint8_t *row, int64_t pitch, int64_t width,
                      uint32_t *counts, uint32_t *before, uint8_t *restrict next)
{
    const int radius = rule->radius;
    for (int64_t x = 0; x < width; x++) counts[x] = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        /* before[i] is the number of ones among the first i cells of that padded row. */
        const uint8_t *other = row + dy * pitch - radius;
        for (int64_t i = 0; i < pitch; i++) before[i + 1] = before[i] + (other[i] == 1);
        const int reach = model_range_reach(rule->range.shape, radius, dy);
        for (int64_t x = 0; x < width; x++)
            counts[x] += before[radius + x + reach + 1] - before[radius + x - reach];
    }
    for (int64_t x = 0; x < width; x++) {
        const uint8_t outcome = rule->range.outcomes[counts[x]];
        next[x] = next_state(row[x], outcome & MODEL_BORN, outcome & MODEL_SURVIVES,
                             (unsigned)rule->states);
    }
}

bool reference_apply(const model_rule *rule, uint64_t step, const uint8_t *padded,
                     const int64_t size[MODEL_AXES], uint8_t *next, gridstep_error *err)
{
    const int64_t width = size[MODEL_X], radius = rule->radius, pitch = width + 2 * radius;
    uint32_t *sums = calloc((size_t)(width + pitch + 1), sizeof *sums);
    if (!sums) return base_out_of_memory(err);
    for (int64_t y = 0; y < size[MODEL_Y]; y++, next += width) {
        const uint8_t *row = padded + (y + radius) * pitch + radius;
        switch (rule->kind) {
        case MODEL_MAP: map_row(rule, step, row, pitch, width, next); break;
        case MODEL_TREE: tree_row(rule, row, pitch, width, next); break;
        case MODEL_RANGE: range_row(rule, row, pitch, width, sums, sums + width, next); break;
        }
    }
    free(sums);
    return true;
}
