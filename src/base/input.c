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

/* Gzip data may expand by any factor up to this size, and by at most that factor past it. */
enum { FREE_EXPANSION = 128 << 20, MAX_EXPANSION = 100 };

struct base_gzip {
    base_input packed;
    z_stream stream;
    uint64_t taken, given; /* bytes, over all members */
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
    if (in->buffer && base_input_unpack(in, err)) return true;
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
        base_input_close(&in->gzip->packed);
        free(in->gzip);
    } else if (in->buffer && in->fd >= 0) {
        close(in->fd);
    }
    free(in->buffer);
    *in = (base_input){0};
}

bool base_input_unpack(base_input *in, gridstep_error *err)
{
    if (in->gzip || !base_input_starts_with(in, GZIP_MAGIC)) return true;
    base_gzip *gzip = calloc(1, sizeof *gzip);
    unsigned char *buffer = malloc(BASE_INPUT_LOOKAHEAD);
    if (!gzip || !buffer || inflateInit2(&gzip->stream, MAX_WBITS + 16) != Z_OK) {
        free(gzip);
        free(buffer);
        return base_out_of_memory(err);
    }
    gzip->packed = *in;
    *in = (base_input){in->name, buffer, buffer, buffer, .fd = -1, .gzip = gzip};
    return true;
}

/* Another member may follow, and so may the zeros that pad a tape. */
static bool start_member(base_gzip *gzip)
{
    if (base_input_peek(&gzip->packed) <= 0) return false;
    gzip->is_between_members = false;
    return inflateReset(&gzip->stream) == Z_OK;
}

/* Returns 0 at the end, or after a fault. */
static size_t unpack_some(base_gzip *gzip, uint64_t burden, unsigned char *bytes, size_t room)
{
    base_input *packed = &gzip->packed;
    z_stream *stream = &gzip->stream;
    gzip->is_bomb =
        gzip->given + burden > FREE_EXPANSION && gzip->given > MAX_EXPANSION * gzip->taken;
    stream->next_out = bytes;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room && !gzip->damage && !gzip->is_bomb) {
        if (gzip->is_between_members && !start_member(gzip)) break;
        base_input_look(packed, 1);
        stream->next_in = packed->at;
        stream->avail_in = (uInt)BASE_MIN(packed->end - packed->at, BASE_INPUT_LOOKAHEAD);
        const int status = inflate(stream, Z_NO_FLUSH);
        gzip->taken += (uint64_t)(stream->next_in - packed->at);
        packed->at = stream->next_in;
        gzip->is_between_members = status == Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END)
            gzip->damage = status == Z_BUF_ERROR ? "cut short" : "damaged";
    }
    gzip->given += room - stream->avail_out;
    return room - stream->avail_out;
}

static size_t read_some(base_input *in, unsigned char *bytes, size_t room)
{
    if (in->gzip) return unpack_some(in->gzip, in->burden, bytes, room);
    /* No retry after EINTR: that is how Ctrl-C ends a wait for standard input. */
    const ssize_t got = read(in->fd, bytes, room);
    if (got < 0) in->error = errno;
    return (size_t)BASE_MAX(got, 0);
}

size_t base_input_look(base_input *in, size_t count)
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

bool base_input_starts_with(base_input *in, const char *bytes)
{
    const size_t count = strlen(bytes);
    return base_input_look(in, count) == count && memcmp(in->at, bytes, count) == 0;
}

void base_input_skip_mark(base_input *in)
{
    if (base_input_starts_with(in, BASE_BYTE_ORDER_MARK)) in->at += strlen(BASE_BYTE_ORDER_MARK);
}

bool base_input_locate(const base_input *in, uint64_t *place, uint64_t *file_size)
{
    struct stat info;
    if (fstat(in->fd, &info) != 0 || !S_ISREG(info.st_mode)) return false;
    *place = (uint64_t)(lseek(in->fd, 0, SEEK_CUR) - (in->end - in->at));
    *file_size = BASE_MAX((uint64_t)info.st_size, *place);
    return true;
}

bool base_input_lacks(const base_input *in, uint64_t bytes)
{
    uint64_t place, size;
    return base_input_locate(in, &place, &size) && size - place < bytes;
}

bool base_input_read_all(base_input *in, size_t limit, const char *what, base_text *text,
                         gridstep_error *err)
{
    size_t count;
    do {
        count = base_input_look(in, BASE_INPUT_LOOKAHEAD);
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
    const base_input *packed = &gzip->packed;
    const double factor = (double)gzip->given / (double)gzip->taken;
    uint64_t place, size;
    const bool has_size = base_input_locate(packed, &place, &size);
    return base_invalid(
        err,
        "%s: the gzip data expands %.0f-fold and would need %s %s, which is past the "
        "limit; if it is meant to, unpack it first",
        packed->name, factor, has_size ? "about" : "more than",
        base_bytes(has_size ? factor * (double)size : (double)gzip->given).text);
}

bool base_input_ok(const base_input *in, gridstep_error *err)
{
    const base_gzip *gzip = in->gzip;
    if (gzip && !base_input_ok(&gzip->packed, err)) return false;
    if (gzip && gzip->is_bomb) return refuse_bomb(gzip, err);
    if (gzip && gzip->damage)
        return base_invalid(err, "%s: the gzip data is %s", in->name, gzip->damage);
    if (!in->error) return true;
    return base_fail(err, in->error == EISDIR ? GRIDSTEP_INVALID : GRIDSTEP_IO,
                     "cannot read %s: %s", in->name, strerror(in->error));
}

bool base_input_finish(base_input *in, gridstep_error *err)
{
    while (in->gzip && base_input_look(in, 1)) in->at = in->end;
    return base_input_ok(in, err);
}
