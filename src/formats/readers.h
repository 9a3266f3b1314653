/* The readers of single formats, for read.c. Each fills in the scanner's pattern. Where Golly would
 * silently skip or misread something, they read what was plainly meant, or refuse;
 * docs/reference/patterns.md has the lists. */
#ifndef FORMATS_READERS_H
#define FORMATS_READERS_H

#include "core/quadtree.h"
#include "formats/npy_cells.h"
#include "formats/scanner.h"

bool formats_read_rle(scanner *s);
bool formats_read_plaintext(scanner *s);
bool formats_read_life(scanner *s);
bool formats_read_mcell(scanner *s);
bool formats_read_number_grid(scanner *s);
bool formats_read_png(scanner *s);

/* Leaves the cells in *tree, which the caller frees even after a failure. */
bool formats_read_macrocell(scanner *s, core_quadtree *tree);

/* Whether the input, as far as the lookahead reaches, is drawn with '#' and '.' alone. Consumes
 * nothing. */
bool formats_draws_with_hashes(base_input *in);

bool formats_is_macrocell_start(const char *line);

typedef enum {
    FORMATS_NO_NUMBERS,
    FORMATS_NUMBER_GRID,
    FORMATS_COORDINATES, /* Life 1.06 without its first line */
    FORMATS_GRID_OR_COORDINATES
} formats_numbers;

/* What the rows of numbers in the input are, as far as the lookahead reaches. Consumes nothing. */
formats_numbers formats_look_for_numbers(const scanner *s);

#endif
