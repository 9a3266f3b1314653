#include "features/census/soup.h"

#include "backends/reference/reference.h"
#include "base/c_locale.h"

/* The random part is the north-west quarter, or the north half. Each copy of it is some of these,
 * with the transposition first. */
enum { FLIPS_X = 1, FLIPS_Y = 2, TRANSPOSES = 4 };

typedef struct census_symmetry {
    const char *name;
    unsigned copies; /* a bit for each */
    uint32_t across, down;
} symmetry;

static const symmetry symmetries[] = {
    {"C1", 1, 1, 1},
    {"C2", 1 | 1 << (FLIPS_X | FLIPS_Y), 1, 2},
    {"C4", 1 | 1 << (FLIPS_X | FLIPS_Y) | 1 << (TRANSPOSES | FLIPS_X) | 1 << (TRANSPOSES | FLIPS_Y),
     2, 2},
    {"D2", 1 | 1 << FLIPS_Y, 1, 2},
    {"D4", 0xf, 2, 2},
    {"D8", 0xff, 2, 2},
};

bool census_choose_soups(const uint64_t size[CORE_AXES], const char *name, census_soups *soups,
                         gridstep_error *err)
{
    const symmetry *own = symmetries, *const end = symmetries + BASE_COUNT(symmetries);
    while (name && own < end && base_strcasecmp(name, own->name) != 0) own++;
    if (own == end)
        return base_invalid(err, "params->symmetry is C1, C2, C4, D2, D4 or D8, not '%s'",
                            base_printable(name).text);
    const uint64_t width = size[CORE_X] ? size[CORE_X] : 16,
                   height = size[CORE_Y] ? size[CORE_Y] : width;
    if (width > CENSUS_MAX_SOUP_SIDE || height > CENSUS_MAX_SOUP_SIDE)
        return base_invalid(err, "in a census, params->soup_size is at most %d a side",
                            CENSUS_MAX_SOUP_SIDE);
    if (own->copies >> TRANSPOSES && width != height)
        return base_invalid(err, "%s needs a square params->soup_size", own->name);
    /* An even number of words puts the soup in the very middle of a box. */
    *soups = (census_soups){
        own,
        own->name,
        {(uint32_t)width, (uint32_t)height},
        {2 * (uint32_t)base_ceil_div(width * own->across, 64), (uint32_t)height * own->down}};
    return true;
}

void census_draw_soup(const census_soups *soups, uint64_t seed, uint32_t *words)
{
    const symmetry *own = soups->symmetry;
    const uint32_t width = soups->size[CORE_X] * own->across, height = soups->start[CORE_Y];
    const uint32_t left = (32 * soups->start[CORE_X] - width) / 2;
    for (uint32_t j = 0; j < soups->size[CORE_Y]; j++) {
        /* At half density a cell is alive if the first digit of its random number is 0. */
        uint32_t digits[4] = {0, j};
        reference_philox(digits, seed);
        /* D8's quarter is itself a mirror image across the diagonal. */
        for (uint32_t i = own->copies == 0xff ? j : 0; i < soups->size[CORE_X]; i++) {
            const uint32_t is_alive = ~digits[i / 32] >> i % 32 & 1;
            for (unsigned rest = own->copies; rest; rest &= rest - 1) {
                const int copy = __builtin_ctz(rest);
                uint32_t x = copy & TRANSPOSES ? j : i, y = copy & TRANSPOSES ? i : j;
                x = left + (copy & FLIPS_X ? width - 1 - x : x);
                if (copy & FLIPS_Y) y = height - 1 - y;
                words[y * soups->start[CORE_X] + x / 32] |= is_alive << x % 32;
            }
        }
    }
}

void census_write_soup(const census_soups *soups, uint64_t seed, base_text *text)
{
    uint32_t words[CENSUS_MAX_SOUP_WORDS] = {0};
    const uint32_t width = soups->size[CORE_X] * soups->symmetry->across;
    const uint32_t left = (32 * soups->start[CORE_X] - width) / 2;
    census_draw_soup(soups, seed, words);
    for (uint32_t y = 0; y < soups->start[CORE_Y]; y++) {
        for (uint32_t x = left; x < left + width; x++)
            base_text_add(text, "%c", ".O"[words[y * soups->start[CORE_X] + x / 32] >> x % 32 & 1]);
        base_text_add(text, "\n");
    }
}
