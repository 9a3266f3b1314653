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
    int fd;                /* -1 when reading memory or decompressing */
    int error; /* the errno of a failed read, which looks like the end until base_input_ok */
    bool ended;
    base_gzip *gzip; /* NULL unless the input is compressed */
    /* Parsers add the memory that they keep, and an allowance in bytes for slow work. It is
     * added to the decompressed size when checking for a decompression bomb. */
    uint64_t cost;
} base_input;

/* "-" is standard input. Gzip data is decompressed transparently. */
bool base_input_open(base_input *in, const char *path, gridstep_error *err);
base_input base_input_of_memory(const char *name, const void *data, size_t size);

/* Closes `in`, and makes it read the bytes from `start` to `end` of a block from malloc instead. It
 * keeps its name, and frees the block when it is closed. */
void base_input_replace(base_input *in, void *block, size_t start, size_t end);

void base_input_close(base_input *in);

/* If gzip data comes next, decompresses it from here on. `in` must then be closed. */
bool base_input_decompress(base_input *in, gridstep_error *err);

/* Makes up to `count` bytes, at most BASE_INPUT_LOOKAHEAD, readable at in->at without consuming
 * them. Returns how many there are: fewer only at the end. */
size_t base_input_lookahead(base_input *in, size_t count);

/* Copies the next `count` bytes. Returns false if the input ends first. */
bool base_input_read(base_input *in, void *bytes, size_t count);

/* Whether these bytes come next. */
bool base_input_starts_with(base_input *in, const char *bytes);

/* Skips a UTF-8 byte order mark, if one comes next. */
void base_input_skip_bom(base_input *in);

/* Returns true for an uncompressed regular file. *offset is then the file offset of in->at, and
 * in->fd allows random access. */
bool base_input_locate(const base_input *in, uint64_t *offset, uint64_t *file_size);

/* Returns true if fewer than `bytes` remain. Only a regular file can be known to be short. */
bool base_input_is_short(const base_input *in, uint64_t bytes);

/* Appends the rest of the input to *text, or fails past `limit` bytes. `what` names the content
 * in that message, as in "a rule file". */
bool base_input_read_all(base_input *in, size_t limit, const char *what, base_text *text,
                         gridstep_error *err);

/* Fails if any read so far has failed. */
bool base_input_ok(const base_input *in, gridstep_error *err);

/* base_input_ok for a parser that has finished. Reads gzip data to the end to verify its
 * checksum. */
bool base_input_finish(base_input *in, gridstep_error *err);

static inline int base_input_peek(base_input *in)
{
    return in->at < in->end || base_input_lookahead(in, 1) ? *in->at : BASE_INPUT_END;
}

static inline int base_input_next(base_input *in)
{
    return in->at < in->end || base_input_lookahead(in, 1) ? *in->at++ : BASE_INPUT_END;
}

#endif
