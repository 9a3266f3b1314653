#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

bool base_input_open(base_input *in, const char *path, gridstep_error *err)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    *in = (base_input){.name = is_stdin ? "standard input" : path};
    in->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (in->fd < 0) return base_invalid(err, "cannot open %s: %s", in->name, strerror(errno));
    in->at = in->end = in->buffer = malloc(BASE_INPUT_LOOKAHEAD);
    if (in->buffer) return true;
    close(in->fd);
    return base_out_of_memory(err);
}

base_input base_input_of_memory(const char *name, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    return (base_input){.name = name, .at = bytes, .end = bytes + size, .ended = true};
}

void base_input_close(base_input *in)
{
    if (in->buffer) close(in->fd);
    free(in->buffer);
    *in = (base_input){0};
}

size_t base_input_look(base_input *in, size_t count)
{
    size_t have = (size_t)(in->end - in->at);
    while (have < count && !in->ended) {
        memmove(in->buffer, in->at, have);
        /* No retry after EINTR: that is how Ctrl-C ends a wait for standard input. */
        const ssize_t got = read(in->fd, in->buffer + have, BASE_INPUT_LOOKAHEAD - have);
        if (got < 0) in->error = errno;
        if (got > 0) have += (size_t)got;
        in->ended = got <= 0;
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

bool base_input_ok(const base_input *in, gridstep_error *err)
{
    if (!in->error) return true;
    return base_fail(err, in->error == EISDIR ? GRIDSTEP_INVALID : GRIDSTEP_IO,
                     "cannot read %s: %s", in->name, strerror(in->error));
}
