#include "formats/npy_items.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

enum { BAND_BYTES = 32 << 20, PIECE_BYTES = 16 << 10 };

bool npy_fail_as_short(const base_input *in, gridstep_error *err)
{
    return base_input_ok(in, err) &&
           base_invalid(err, "%s: the file ends before the array does; is it cut short?", in->name);
}

/* ---- Fortran's order ---- */

/* Makes the data available for random access, and moves the input past it. This also confirms
 * that the file is as long as its header claims. */
static bool find_data(npy_items *items, gridstep_error *err)
{
    base_input *in = items->in;
    uint64_t offset, size;
    const uint64_t bytes = npy_data_bytes(&items->header);
    if (!base_input_locate(in, &offset, &size)) {
        items->copy = base_spool(in, bytes, &size, err);
        if (!items->copy) return false;
        items->fd = fileno(items->copy);
        return size == bytes || npy_fail_as_short(in, err);
    }
    if (bytes > size - offset) return npy_fail_as_short(in, err);
    items->fd = in->fd;
    items->data_at = (int64_t)offset;
    lseek(in->fd, (off_t)(offset + bytes), SEEK_SET);
    in->at = in->end;
    in->ended = false;
    return true;
}

/* The file stores a line along the first axis for each item of a C-order row. Returns that
 * item's index. */
static int64_t index_of_line(const npy_header *header, int64_t line)
{
    int64_t offset = 0;
    for (int i = 1; i < header->axes; line /= header->shape[i++])
        offset = offset * header->shape[i] + line % header->shape[i];
    return offset;
}

static bool read_items(const npy_items *items, int64_t first, int64_t count, void *to,
                       gridstep_error *err)
{
    const int64_t size = (int64_t)items->header.item_size;
    const ssize_t got = pread(items->fd, to, (size_t)(count * size), items->data_at + first * size);
    if (got < 0)
        return base_fail(err, GRIDSTEP_IO, "cannot read %s: %s", items->in->name, strerror(errno));
    return got == count * size || npy_fail_as_short(items->in, err);
}

static bool fill_band(npy_items *items, gridstep_error *err)
{
    const npy_header *header = &items->header;
    if (!items->band && !find_data(items, err)) return false;
    const int64_t size = (int64_t)header->item_size, height = header->shape[0];
    const int64_t lines = (int64_t)npy_data_bytes(header) / size / height;
    const int64_t top = items->taken / lines;
    const int64_t rows = BASE_CLAMP(BAND_BYTES / size / (lines + 1), 1, height - top);
    /* Short lines are read several at a time, gaps and all. */
    const int64_t together = BASE_MAX(PIECE_BYTES / size / height, 1);
    if (!items->band) items->band = malloc((size_t)(rows * (lines + 1) * size + PIECE_BYTES));
    if (!items->band) return base_out_of_memory(err);
    unsigned char *const piece = items->band + rows * lines * size;
    for (int64_t line = 0; line < lines; line++) {
        const int64_t span = (BASE_MIN(together, lines - line) - 1) * height + rows;
        if (line % together == 0 && !read_items(items, line * height + top, span, piece, err))
            return false;
        const unsigned char *const from = piece + line % together * height * size;
        unsigned char *const to = items->band + index_of_line(header, line) * size;
        for (int64_t row = 0; row < rows; row++)
            memcpy(to + row * lines * size, from + row * size, (size_t)size);
    }
    items->band_first = top * lines;
    items->band_end = (top + rows) * lines;
    return true;
}

/* ---- Either order ---- */

bool npy_items_take(npy_items *items, int64_t max_count, npy_run *run, gridstep_error *err)
{
    base_input *in = items->in;
    const size_t size = items->header.item_size;
    *run = (npy_run){.first = items->taken};
    if (items->header.fortran_order && items->header.axes > 1) {
        if (items->taken == items->band_end && !fill_band(items, err)) return false;
        run->bytes = items->band + (size_t)(items->taken - items->band_first) * size;
        run->count = BASE_MIN(max_count, items->band_end - items->taken);
    } else {
        if (base_input_lookahead(in, size) < size) return npy_fail_as_short(in, err);
        run->bytes = in->at;
        run->count = BASE_MIN(max_count, (in->end - in->at) / (int64_t)size);
        in->at += (size_t)run->count * size;
    }
    items->taken += run->count;
    return true;
}

bool npy_items_end(npy_items *items, base_logger logger, gridstep_error *err)
{
    if (base_input_peek(items->in) != BASE_INPUT_END)
        base_warn(logger, "%s: ignored the data after the array", items->in->name);
    return base_input_finish(items->in, err);
}

void npy_items_free(npy_items *items)
{
    if (items->copy) fclose(items->copy);
    free(items->band);
}
