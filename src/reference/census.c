/* The population, and the hash of docs/reproducibility.md, written from its definition. */
#include "reference/reference.h"

static uint64_t absorb(uint64_t state, uint64_t value)
{
    uint64_t z = (state + 0x9E3779B97F4A7C15) ^ value;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static uint64_t hash_group(int64_t x, int64_t y, uint64_t bits)
{
    const uint64_t layer = 0, z = 0;
    return absorb(absorb(absorb(absorb(absorb(0, layer), z), (uint64_t)y), (uint64_t)x), bits);
}

model_census reference_census(const reference_grid *grid)
{
    model_census census = {.live = reference_live_box(grid)};
    const model_box live = census.live;
    const int64_t end = model_box_end(live, MODEL_X);
    for (int64_t y = live.origin[MODEL_Y]; y < model_box_end(live, MODEL_Y); y++) {
        uint64_t bits = 0;
        for (int64_t x = live.origin[MODEL_X]; x < end; x++) {
            const uint64_t alive = *reference_cell(grid, x, y), place = (uint64_t)x % 64;
            census.population += alive;
            bits |= alive << place;
            if (place < 63 && x + 1 < end) continue;
            if (bits) census.hash += hash_group(x - (int64_t)place, y, bits);
            bits = 0;
        }
    }
    return census;
}
