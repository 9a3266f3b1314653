/* The live cells of any source in reading order, 64 at a time, at no cost for the space between
 * its tiles. */
#ifndef MODEL_WORDS_H
#define MODEL_WORDS_H

#include "model/rows.h"

/* Bit i is cell (x + i, y). */
typedef struct {
    int64_t x, y;
    uint64_t alive; /* never 0 */
    int planes;
    uint64_t bits[8];
} model_word;

/* The cells that have the same state as cell i, which is stored in *state. */
static inline uint64_t model_word_alike(const model_word *word, int i, unsigned *state)
{
    uint64_t alike = UINT64_MAX;
    *state = 0;
    for (int p = 0; p < word->planes; p++) {
        const uint64_t bit = word->bits[p] >> i & 1;
        *state |= (unsigned)bit << p;
        alike &= ~(word->bits[p] ^ -bit);
    }
    return alike;
}

/* Returning false, with err filled in, ends the walk. */
typedef bool model_word_fn(void *context, const model_word *word, gridstep_error *err);

/* A word may overhang the box, but its cells there are dead. */
bool model_each_word(model_rows source, model_box box, model_word_fn *visit, void *context,
                     gridstep_error *err);

#endif
