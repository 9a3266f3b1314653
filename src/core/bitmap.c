#include "core/bitmap.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { BAND_WORDS = 1 << 19 };

bool core_bitmap_make(core_bitmap *bitmap, core_box box, int planes, gridstep_error *err)
{
    const double bytes = core_bitmap_bytes(box, planes);
    *bitmap =
        (core_bitmap){box, planes, base_memory_fits(bytes) ? calloc((size_t)bytes + 1, 1) : 0};
    return bitmap->words ||
           base_fail(err, GRIDSTEP_NO_MEMORY, "no memory for %s of cells", base_bytes(bytes).text);
}

/* Reads in bands, because a device needs a staging buffer as large as each read. */
bool core_bitmap_copy(core_bitmap *bitmap, core_rows source, core_box box, gridstep_error *err)
{
    bool ok = core_bitmap_make(bitmap, box, source.planes, err);
    if (core_box_is_empty(box)) return ok;
    const size_t pitch = core_row_words(box) * (size_t)source.planes;
    const int64_t height = (int64_t)BASE_MAX(BAND_WORDS / pitch, 1);
    for (int64_t y = 0; ok && y < box.size[CORE_Y]; y += height) {
        core_box band = box;
        band.origin[CORE_Y] += y;
        band.size[CORE_Y] = BASE_MIN(height, box.size[CORE_Y] - y);
        ok = source.read(source.owner, band, bitmap->words + (size_t)y * pitch, err);
    }
    return ok;
}

/* Ors `count` bits of `from`, starting at bit `first`, into `to`, starting at bit `at`. */
static void paste_run(uint64_t *to, size_t at, const uint64_t *from, size_t first, size_t count)
{
    size_t done = 0;
    if (at % 64 == 0 && first % 64 == 0) {
        done = count - count % 64;
        memcpy(to + at / 64, from + first / 64, done / 8);
    }
    for (size_t taken; done < count; done += taken) {
        const size_t source = first + done, target = at + done, skip = source % 64;
        taken = BASE_MIN(64 - target % 64, count - done);
        uint64_t bits = from[source / 64] >> skip;
        if (skip + taken > 64) bits |= from[source / 64 + 1] << 1 << (63 - skip);
        to[target / 64] |= (bits & UINT64_MAX >> (64 - taken)) << target % 64;
    }
}

void core_bitmap_paste(const core_bitmap *bitmap, core_box box, uint64_t *rows)
{
    const core_box own = bitmap->box, both = core_box_intersect(box, own);
    if (core_box_is_empty(both)) return;
    const size_t planes = (size_t)bitmap->planes;
    const size_t from_words = core_row_words(own), to_words = core_row_words(box);
    const uint64_t *from =
        bitmap->words + (size_t)(both.origin[CORE_Y] - own.origin[CORE_Y]) * planes * from_words;
    uint64_t *to = rows + (size_t)(both.origin[CORE_Y] - box.origin[CORE_Y]) * planes * to_words;
    for (size_t run = 0; run < (size_t)both.size[CORE_Y] * planes; run++)
        paste_run(to + run * to_words, (size_t)(both.origin[CORE_X] - box.origin[CORE_X]),
                  from + run * from_words, (size_t)(both.origin[CORE_X] - own.origin[CORE_X]),
                  (size_t)both.size[CORE_X]);
}

static bool read_bitmap(void *owner, core_box box, uint64_t *rows, gridstep_error *err)
{
    (void)err;
    core_bitmap_paste(owner, box, rows);
    return true;
}

core_rows core_bitmap_rows(core_bitmap *bitmap)
{
    return (core_rows){read_bitmap, bitmap, bitmap->planes};
}

void core_bitmap_free(core_bitmap *bitmap)
{
    free(bitmap->words);
    *bitmap = (core_bitmap){0};
}
