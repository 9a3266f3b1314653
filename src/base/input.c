#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/numbers.h"

#define GZIP_MAGIC "\x1f\x8b"

/* To stop decompression bombs, output past FREE_EXPANSION bytes may be at most MAX_EXPANSION
 * times the size of its input. */
enum { FREE_EXPANSION = 128 << 20, MAX_EXPANSION = 100 };

struct base_gzip {
    base_input compressed;
    z_stream stream;
    uint64_t bytes_in, bytes_out; /* bytes, over all members */
    bool is_between_members, is_bomb;
    const char *damage; /* static */
};

bool base_input_open(base_input *in, const char *path, gridstep_error *err)
{
    const bool is_stdin = base_is_dash(path);
    *in = (base_input){.name = is_stdin ? "standard input" : path};
    in->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (in->fd < 0) return base_invalid(err, "cannot open %s: %s", in->name, strerror(errno));
    in->at = in->end = in->buffer = malloc(BASE_INPUT_LOOKAHEAD);
    if (in->buffer && base_input_decompress(in, err)) return true;
    close(in->fd);
    free(in->buffer);
    *in = (base_input){0};
    return base_out_of_memory(err);
}

base_input base_input_of_memory(const char *name, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    return (base_input){.name = name, .at = bytes, .end = bytes + size, .fd = -1, .ended = true};
}

void base_input_replace(base_input *in, void *block, size_t start, size_t end)
{
    const char *name = in->name;
    base_input_close(in);
    *in = base_input_of_memory(name, (unsigned char *)block + start, end - start);
    in->buffer = block;
}

void base_input_close(base_input *in)
{
    if (in->gzip) {
        inflateEnd(&in->gzip->stream);
        base_input_close(&in->gzip->compressed);
        free(in->gzip);
    } else if (in->buffer && in->fd >= 0) {
        close(in->fd);
    }
    free(in->buffer);
    *in = (base_input){0};
}

bool base_input_decompress(base_input *in, gridstep_error *err)
{
    if (in->gzip || !base_input_starts_with(in, GZIP_MAGIC)) return true;
    base_gzip *gzip = calloc(1, sizeof *gzip);
    unsigned char *buffer = malloc(BASE_INPUT_LOOKAHEAD);
    if (!gzip || !buffer || inflateInit2(&gzip->stream, MAX_WBITS + 16) != Z_OK) {
        free(gzip);
        free(buffer);
        return base_out_of_memory(err);
    }
    gzip->compressed = *in;
    *in = (base_input){
        .name = in->name, .at = buffer, .end = buffer, .buffer = buffer, .fd = -1, .gzip = gzip};
    return true;
}

/* Starts the next gzip member, if there is one. Zero padding, as tar leaves, ends the data. */
static bool start_member(base_gzip *gzip)
{
    if (base_input_peek(&gzip->compressed) <= 0) return false;
    gzip->is_between_members = false;
    return inflateReset(&gzip->stream) == Z_OK;
}

/* Returns 0 at the end of the data, or after an error. */
static size_t inflate_some(base_gzip *gzip, uint64_t cost, unsigned char *bytes, size_t capacity)
{
    base_input *compressed = &gzip->compressed;
    z_stream *stream = &gzip->stream;
    gzip->is_bomb =
        gzip->bytes_out + cost > FREE_EXPANSION && gzip->bytes_out > MAX_EXPANSION * gzip->bytes_in;
    stream->next_out = bytes;
    stream->avail_out = (uInt)capacity;
    while (stream->avail_out == capacity && !gzip->damage && !gzip->is_bomb) {
        if (gzip->is_between_members && !start_member(gzip)) break;
        base_input_lookahead(compressed, 1);
        stream->next_in = compressed->at;
        stream->avail_in = (uInt)BASE_MIN(compressed->end - compressed->at, BASE_INPUT_LOOKAHEAD);
        const int status = inflate(stream, Z_NO_FLUSH);
        gzip->bytes_in += (uint64_t)(stream->next_in - compressed->at);
        compressed->at = stream->next_in;
        gzip->is_between_members = status == Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END)
            gzip->damage = status == Z_BUF_ERROR ? "cut short" : "damaged";
    }
    gzip->bytes_out += capacity - stream->avail_out;
    return capacity - stream->avail_out;
}

static size_t read_some(base_input *in, unsigned char *bytes, size_t capacity)
{
    if (in->gzip) return inflate_some(in->gzip, in->cost, bytes, capacity);
    /* No retry after EINTR: that is how Ctrl-C ends a wait for standard input. */
    const ssize_t got = read(in->fd, bytes, capacity);
    if (got < 0) in->error = errno;
    return (size_t)BASE_MAX(got, 0);
}

size_t base_input_lookahead(base_input *in, size_t count)
{
    size_t have = (size_t)(in->end - in->at);
    while (have < count && !in->ended) {
        memmove(in->buffer, in->at, have);
        const size_t got = read_some(in, in->buffer + have, BASE_INPUT_LOOKAHEAD - have);
        have += got;
        in->ended = got == 0;
        in->at = in->buffer;
        in->end = in->buffer + have;
    }
    return BASE_MIN(have, count);
}

bool base_input_read(base_input *in, void *bytes, size_t count)
{
    while (count && base_input_lookahead(in, 1)) {
        const size_t got = BASE_MIN(count, (size_t)(in->end - in->at));
        bytes = mempcpy(bytes, in->at, got);
        in->at += got;
        count -= got;
    }
    return !count;
}

bool base_input_starts_with(base_input *in, const char *bytes)
{
    const size_t count = strlen(bytes);
    return base_input_lookahead(in, count) == count && memcmp(in->at, bytes, count) == 0;
}

void base_input_skip_bom(base_input *in)
{
    if (base_input_starts_with(in, BASE_BYTE_ORDER_MARK)) in->at += strlen(BASE_BYTE_ORDER_MARK);
}

bool base_input_locate(const base_input *in, uint64_t *offset, uint64_t *file_size)
{
    struct stat info;
    if (fstat(in->fd, &info) != 0 || !S_ISREG(info.st_mode)) return false;
    *offset = (uint64_t)(lseek(in->fd, 0, SEEK_CUR) - (in->end - in->at));
    *file_size = BASE_MAX((uint64_t)info.st_size, *offset);
    return true;
}

bool base_input_is_short(const base_input *in, uint64_t bytes)
{
    uint64_t offset, size;
    return base_input_locate(in, &offset, &size) && size - offset < bytes;
}

bool base_input_read_all(base_input *in, size_t limit, const char *what, base_text *text,
                         gridstep_error *err)
{
    size_t count;
    do {
        count = base_input_lookahead(in, BASE_INPUT_LOOKAHEAD);
        if (text->length + count > limit)
            return base_invalid(err, "%s: %s is limited to %s", in->name, what,
                                base_bytes((double)limit).text);
        char *data = base_grow(text->data, &text->capacity, text->length + count + 1, 1);
        if (!data) return base_out_of_memory(err);
        *(char *)mempcpy(data + text->length, in->at, count) = '\0';
        text->data = data;
        text->length += count;
        in->at += count;
    } while (count);
    return base_input_ok(in, err);
}

static bool refuse_bomb(const base_gzip *gzip, gridstep_error *err)
{
    const base_input *compressed = &gzip->compressed;
    const double factor = (double)gzip->bytes_out / (double)gzip->bytes_in;
    uint64_t offset, size;
    const bool has_size = base_input_locate(compressed, &offset, &size);
    return base_invalid(
        err,
        "%s: the gzip data expands %.0f-fold and would need %s %s, which is past the "
        "limit; if it is meant to, unpack it first",
        compressed->name, factor, has_size ? "about" : "more than",
        base_bytes(has_size ? factor * (double)size : (double)gzip->bytes_out).text);
}

bool base_input_ok(const base_input *in, gridstep_error *err)
{
    const base_gzip *gzip = in->gzip;
    if (gzip && !base_input_ok(&gzip->compressed, err)) return false;
    if (gzip && gzip->is_bomb) return refuse_bomb(gzip, err);
    if (gzip && gzip->damage)
        return base_invalid(err, "%s: the gzip data is %s", in->name, gzip->damage);
    if (!in->error) return true;
    return base_fail(err, in->error == EISDIR ? GRIDSTEP_INVALID : GRIDSTEP_IO,
                     "cannot read %s: %s", in->name, strerror(in->error));
}

bool base_input_finish(base_input *in, gridstep_error *err)
{
    while (in->gzip && base_input_lookahead(in, 1)) in->at = in->end;
    return base_input_ok(in, err);
}
