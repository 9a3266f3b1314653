/* A PNG file, written from the top down as rows of 8-bit levels. */
#ifndef FORMATS_PICTURE_H
#define FORMATS_PICTURE_H

#include "base/output.h"
#include "formats/colours.h"

enum { PICTURE_LONGEST_SIDE = 16384 };

/* A level stands for `shrink` by `shrink` cells, and is drawn as `scale` by `scale` pixels. At most
 * one of the two is above 1. */
typedef struct {
    int64_t scale, shrink;
    int64_t columns, rows; /* of levels */
} picture_size;

/* Comes as near to `scale` as the longest side allows, and warns if it falls short. */
picture_size picture_fit(int64_t width, int64_t height, uint64_t scale, const char *name,
                         base_logger logger);

typedef enum {
    PICTURE_BITS, /* 0 is black and 1 is white */
    PICTURE_GREY,
    PICTURE_RGB /* three bytes stand in for each level */
} picture_kind;

/* A private chunk with no data. It says that gridstep drew the cells, and that a palette's indices
 * are their states. Its last capital tells an editor that changes the picture to drop it. */
#define PICTURE_MARK "gsST"

typedef struct picture picture;

/* The later calls report to `err` too. The caller frees *made even after a failure. */
bool picture_open(base_output *out, picture_size size, picture_kind kind, picture **made,
                  gridstep_error *err);
/* picture_open for levels that are the states of a rule. */
bool picture_open_states(base_output *out, picture_size size, const core_rule *rule,
                         const formats_palette *palette, picture **made, gridstep_error *err);
bool picture_put(picture *p, const uint8_t *levels);
bool picture_end(picture *p);

/* Accepts NULL. */
void picture_free(picture *p);

#endif
