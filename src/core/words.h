/* The live cells of any source in reading order, 64 at a time, at no cost for the space between
 * its tiles. */
#ifndef CORE_WORDS_H
#define CORE_WORDS_H

#include "core/rows.h"

/* Bit i is cell (x + i, y). */
typedef struct {
    int64_t x, y;
    uint64_t alive; /* never 0 */
    int planes;
    uint64_t bits[8];
} core_word;

/* The cells that have the same state as cell i, which is stored in *state. */
static inline uint64_t core_word_same_state(const core_word *word, int i, unsigned *state)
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
typedef bool core_word_fn(void *context, const core_word *word, gridstep_error *err);

/* A word may overhang the box, but its cells there are dead. */
bool core_each_word(core_rows source, core_box box, core_word_fn *visit, void *context,
                    gridstep_error *err);

#endif
