/* Cells held as the squares of 64x64 that are not empty, so that their box costs nothing. */
#ifndef MODEL_TILES_H
#define MODEL_TILES_H

#include "model/rows.h"

enum { MODEL_TILE_SIDE = 64 };

typedef struct {
    int64_t x, y; /* of its first cell; multiples of 64 */
    /* Its cells are a word for each row of its lowest plane, and then of each other plane. */
    size_t first_word;
} model_tile;

/* Start it as {planes}. */
typedef struct model_tiles {
    int planes;
    model_tile *tiles; /* distinct, and once sorted in reading order */
    uint64_t *words;
    size_t count, tile_capacity, word_capacity;
} model_tiles;

/* The multiple of 64 at or before a coordinate. */
static inline int64_t model_tile_corner(int64_t place)
{
    return place - (int64_t)((uint64_t)place % MODEL_TILE_SIDE);
}

static inline size_t model_tile_words(const model_tiles *tiles)
{
    return MODEL_TILE_SIDE * (size_t)tiles->planes;
}

/* Adds a tile and returns its words, all 0, which stay put until the next is added. NULL, with err
 * filled in, if memory ran out. */
uint64_t *model_tiles_add(model_tiles *tiles, int64_t x, int64_t y, gridstep_error *err);
void model_tiles_sort(model_tiles *tiles);

/* Fills empty *tiles, sorted, from a source whose live cells all lie in `box`. */
bool model_tiles_gather(model_tiles *tiles, model_rows source, model_box box, gridstep_error *err);

/* They must be sorted. */
model_rows model_tiles_rows(model_tiles *tiles);

/* Leaves them empty, with their planes. */
void model_tiles_free(model_tiles *tiles);

#endif
