/* Cells held as the squares of 64x64 that are not empty, so that their box costs nothing. */
#ifndef MODEL_TILES_H
#define MODEL_TILES_H

#include "model/rows.h"

enum { MODEL_TILE_LEVEL = 6, MODEL_TILE_SIDE = 1 << MODEL_TILE_LEVEL };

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
    bool is_borrowed; /* the arrays are another's, to be neither changed nor freed */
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

static inline model_box model_tile_box(const model_tile *tile)
{
    return (model_box){{tile->x, tile->y}, {MODEL_TILE_SIDE, MODEL_TILE_SIDE}};
}

/* The cells of a tile's row that are not 0. */
static inline uint64_t model_tile_alive(const model_tiles *tiles, const model_tile *tile, int y)
{
    uint64_t alive = 0;
    for (size_t i = (size_t)y; i < model_tile_words(tiles); i += MODEL_TILE_SIDE)
        alive |= tiles->words[tile->first_word + i];
    return alive;
}

/* Refuses a pattern of so many tiles, with the memory that it needs, if it could not be run. */
bool model_tiles_could_run(long double count, int planes, gridstep_error *err);

/* Adds a tile and returns its words, all 0, which stay put until the next is added. NULL, with err
 * filled in, if memory ran out. */
uint64_t *model_tiles_add(model_tiles *tiles, int64_t x, int64_t y, gridstep_error *err);

/* Adds copies of other tiles, which may have another number of planes. */
bool model_tiles_add_all(model_tiles *tiles, const model_tiles *others, gridstep_error *err);

/* Reading order, as qsort and bsearch want it. */
int model_tile_order(const void *first, const void *second);
void model_tiles_sort(model_tiles *tiles);

/* Counts the live cells, and finds their box. */
uint64_t model_tiles_measure(const model_tiles *tiles, model_box *live);

/* Removes the cells outside `keep`, and any tile that is then empty. That leaves gaps in `words`,
 * so no tile may be added afterwards. */
void model_tiles_clip(model_tiles *tiles, model_box keep);

/* Fills empty *tiles, sorted, from a source whose live cells all lie in `box`. The box is read
 * through only if the source cannot lend. The caller frees them even after a failure. */
bool model_tiles_gather(model_tiles *tiles, model_rows source, model_box box, gridstep_error *err);

/* The same without a copy: they have the source's planes, and last only until it changes. */
bool model_tiles_view(model_tiles *tiles, model_rows source, model_box box, gridstep_error *err);

static inline model_tiles model_tiles_borrow(const model_tiles *tiles)
{
    model_tiles same = *tiles;
    same.is_borrowed = true;
    return same;
}

/* They must be sorted. */
model_rows model_tiles_rows(model_tiles *tiles);

/* Leaves them empty, with their planes. */
void model_tiles_free(model_tiles *tiles);

#endif
