/* The soup of docs/reference/reproducibility.md, written from its definition. */
#include "backends/reference/reference.h"

void reference_philox(uint32_t counter[4], uint64_t seed)
{
    uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    for (int round = 0; round < 10; round++) {
        const uint64_t first = UINT64_C(0xD2511F53) * counter[0];
        const uint64_t second = UINT64_C(0xCD9E8D57) * counter[2];
        counter[0] = (uint32_t)(second >> 32) ^ counter[1] ^ key[0];
        counter[1] = (uint32_t)second;
        counter[2] = (uint32_t)(first >> 32) ^ counter[3] ^ key[1];
        counter[3] = (uint32_t)first;
        key[0] += 0x9E3779B9;
        key[1] += 0xBB67AE85;
    }
}

/* The random numbers of cells 128 * group to 128 * group + 127 of a row. */
static void draw_numbers(uint32_t numbers[128], int64_t group, int64_t row, uint64_t seed)
{
    for (uint32_t digit = 0; digit < 32; digit++) {
        uint32_t bits[4] = {(uint32_t)group, (uint32_t)row, 0, digit};
        reference_philox(bits, seed);
        for (int i = 0; i < 128; i++) numbers[i] = numbers[i] << 1 | (bits[i / 32] >> (i % 32) & 1);
    }
}

/* The state of cell (i, j), if it is not 0. */
static uint8_t draw_state(int64_t i, int64_t j, int states, uint64_t seed)
{
    if (states == 2) return 1;
    uint32_t words[4] = {(uint32_t)(i / 4), (uint32_t)j, 1, 0};
    reference_philox(words, seed);
    return (uint8_t)(1 + (words[i % 4] * (uint64_t)(states - 1) >> 32));
}

void reference_soup(reference_grid *grid, const core_soup *soup)
{
    const core_box box = soup->box;
    uint32_t numbers[128] = {0};
    for (int64_t j = 0; j < box.size[CORE_Y]; j++) {
        for (int64_t i = 0; i < box.size[CORE_X]; i++) {
            if (i % 128 == 0) draw_numbers(numbers, i / 128, j, soup->seed);
            *reference_cell(grid, box.origin[CORE_X] + i, box.origin[CORE_Y] + j) =
                numbers[i % 128] < soup->threshold
                    ? draw_state(i, j, grid->rule->states, soup->seed)
                    : 0;
        }
    }
}
