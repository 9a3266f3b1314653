/* Writes random models, as a user's YAML. */
#ifndef TESTS_RANDOM_MODEL_H
#define TESTS_RANDOM_MODEL_H

#include "base/text.h"

typedef enum {
    RANDOM_TAME,      /* values stay within bounds */
    RANDOM_EXPLODING, /* they grow until they overflow */
    RANDOM_SPIKING,   /* one cell is infinite for a single step */
    RANDOM_TOUCHY     /* the same in step p + 1, if the parameter p is a whole number over 9 */
} random_temper;

typedef struct {
    const char *type;
    int size[3]; /* 0 for the axes that it lacks */
    int fields, radius;
    bool is_periodic; /* otherwise each array has its own boundaries, at random */
    bool is_rich;     /* with constants, coordinates, random() and functions */
    random_temper temper;
} random_recipe;

void random_model(const random_recipe *recipe, uint64_t *random, base_text *yaml);

#endif
