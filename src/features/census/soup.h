/* The soups of a census: those of params->soup at half density, and their symmetric copies. */
#ifndef CENSUS_SOUP_H
#define CENSUS_SOUP_H

#include "base/text.h"
#include "core/box.h"

enum { CENSUS_MAX_SOUP_SIDE = 128 };
/* A symmetry makes up to four copies. */
enum { CENSUS_MAX_SOUP_WORDS = 4 * CENSUS_MAX_SOUP_SIDE * CENSUS_MAX_SOUP_SIDE / 32 };

typedef struct {
    const struct census_symmetry *symmetry;
    const char *symmetry_name;
    uint32_t size[CORE_AXES];  /* of the random part */
    uint32_t start[CORE_AXES]; /* the words across the whole soup, and its rows */
} census_soups;

/* A size of 0, or a NULL symmetry, is the default. */
bool census_choose_soups(const uint64_t size[CORE_AXES], const char *symmetry, census_soups *soups,
                         gridstep_error *err);

/* `words` arrives zeroed. */
void census_draw_soup(const census_soups *soups, uint64_t seed, uint32_t *words);

/* As a plaintext pattern. */
void census_write_soup(const census_soups *soups, uint64_t seed, base_text *text);

#endif
