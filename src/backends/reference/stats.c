/* The population, and the hash of docs/reference/reproducibility.md, written from its definition.
 */
#include "backends/reference/reference.h"
#include "base/numbers.h"

uint64_t reference_absorb(uint64_t state, uint64_t value)
{
    uint64_t z = (state + 0x9E3779B97F4A7C15) ^ value;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

uint64_t reference_hash_group(int layer, int64_t x, int64_t y, int64_t z, uint64_t bits)
{
    const uint64_t values[] = {(uint64_t)layer, (uint64_t)z, (uint64_t)y, (uint64_t)x, bits};
    uint64_t state = 0;
    for (size_t i = 0; i < BASE_COUNT(values); i++) state = reference_absorb(state, values[i]);
    return state;
}

core_stats reference_stats(const reference_grid *grid)
{
    core_stats stats = {.live = reference_live_box(grid)};
    const core_box live = stats.live;
    const int64_t end = core_box_end(live, CORE_X);
    for (int64_t y = live.origin[CORE_Y]; y < core_box_end(live, CORE_Y); y++) {
        uint64_t bits[8] = {0};
        for (int64_t x = live.origin[CORE_X]; x < end; x++) {
            const uint64_t state = *reference_cell(grid, x, y), place = (uint64_t)x % 64;
            stats.population += state != 0;
            for (int plane = 0; state >> plane; plane++)
                bits[plane] |= (state >> plane & 1) << place;
            if (place < 63 && x + 1 < end) continue;
            for (int plane = 0; plane < 8; plane++) {
                if (bits[plane])
                    stats.hash +=
                        reference_hash_group(plane, x - (int64_t)place, y, 0, bits[plane]);
                bits[plane] = 0;
            }
        }
    }
    return stats;
}
