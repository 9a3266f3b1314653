/* Reads a file, a pipe or a block of memory once, from start to end, in constant memory. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include "base/text.h"

enum { BASE_INPUT_END = -1, BASE_INPUT_LOOKAHEAD = 1 << 16 };

typedef struct base_gzip base_gzip;

typedef struct {
    const char *name; /* for messages; borrowed */
    const unsigned char *at, *end;
    unsigned char *buffer; /* NULL when reading borrowed memory */
    int fd;                /* -1 when reading memory or unpacking */
    int error; /* the errno of a failed read, which looks like the end until base_input_ok */
    bool ended;
    base_gzip *gzip; /* NULL unless the bytes are being unpacked */
    /* A reader adds the memory that it keeps, and more for slow work. It counts with the bytes
     * themselves towards the limit on how far gzip data may expand. */
    uint64_t burden;
} base_input;

/* "-" is standard input. Gzip data is unpacked on the way. */
bool base_input_open(base_input *in, const char *path, gridstep_error *err);
base_input base_input_of_memory(const char *name, const void *data, size_t size);

/* Closes `in`, and makes it read the bytes from `start` to `end` of a block from malloc instead. It
 * keeps its name, and frees the block when it is closed. */
void base_input_replace(base_input *in, void *block, size_t start, size_t end);

void base_input_close(base_input *in);

/* If gzip data comes next, `in` gives it unpacked from now on, and must be closed. */
bool base_input_unpack(base_input *in, gridstep_error *err);

/* Makes up to `count` bytes, at most BASE_INPUT_LOOKAHEAD, readable at in->at without consuming
 * them. Returns how many there are: fewer only at the end. */
size_t base_input_look(base_input *in, size_t count);

/* Whether these bytes come next. */
bool base_input_starts_with(base_input *in, const char *bytes);

/* Moves past the mark with which some editors begin UTF-8, if it comes next. */
void base_input_skip_mark(base_input *in);

/* Whether the bytes come straight from a plain file. Then in->at is at *place in it, and in->fd may
 * be read out of order. */
bool base_input_locate(const base_input *in, uint64_t *place, uint64_t *file_size);

/* Whether it is already known that fewer than so many bytes are left. */
bool base_input_lacks(const base_input *in, uint64_t bytes);

/* Adds all that is left to *text. More than `limit` bytes are refused as too many for `what`, which
 * is such as "a rule file". */
bool base_input_read_all(base_input *in, size_t limit, const char *what, base_text *text,
                         gridstep_error *err);

/* Whether all went well so far. */
bool base_input_ok(const base_input *in, gridstep_error *err);

/* The same for a reader that needs no more. Gzip data is read on to its checksum. */
bool base_input_finish(base_input *in, gridstep_error *err);

static inline int base_input_peek(base_input *in)
{
    return in->at < in->end || base_input_look(in, 1) ? *in->at : BASE_INPUT_END;
}

static inline int base_input_next(base_input *in)
{
    return in->at < in->end || base_input_look(in, 1) ? *in->at++ : BASE_INPUT_END;
}

#endif
