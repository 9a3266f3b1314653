/* Writes a uint8 array of shape (H, W). */
#include <inttypes.h>

#include "formats/formats.h"
#include "formats/npy_header.h"

typedef struct {
    base_output *out;
    int64_t width;
    int planes;
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    const writer *w = context;
    uint8_t cells[1 << 14];
    for (int64_t x = 0; x < w->width; x += (int64_t)sizeof cells) {
        const int64_t count = BASE_MIN((int64_t)sizeof cells, w->width - x);
        core_row_unpack_part(row, w->width, w->planes, x, count, cells);
        fwrite(cells, 1, (size_t)count, w->out->stream);
    }
    return base_output_check(w->out, err);
}

bool formats_check_area(const base_output *out, const formats_frame *frame, core_box box,
                        gridstep_error *err)
{
    return core_domain_is_finite(&frame->domain) || core_box_area(box) <= 0x1p33 ||
           base_invalid(err,
                        "cannot write %s: %" PRId64 "x%" PRId64 " cells would take %s, and the "
                        "limit on the plane is 8 GiB; write all as .rle or .mc, or choose a part "
                        "for a .npy with --region",
                        out->name, box.size[CORE_X], box.size[CORE_Y],
                        base_bytes(core_box_area(box)).text);
}

bool formats_write_npy(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    const int64_t width = frame->region.size[CORE_X], height = frame->region.size[CORE_Y];
    const npy_header header = {.kind = 'u', .item_size = 1, .axes = 2, .shape = {height, width}};
    return formats_check_area(out, frame, frame->region, err) &&
           npy_write_header(out, &header, err) &&
           core_each_row(frame->cells, frame->region, put_row,
                         &(writer){out, width, frame->cells.planes}, err);
}
