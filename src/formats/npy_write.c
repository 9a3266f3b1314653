/* Writes a uint8 array of shape (H, W), in version 1.0 of the .npy format. */
#include <inttypes.h>
#include <string.h>

#include "formats/formats.h"

typedef struct {
    base_output *out;
    int64_t width;
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    const writer *w = context;
    uint8_t cells[1 << 14];
    for (int64_t x = 0; x < w->width; x += (int64_t)sizeof cells) {
        const int64_t count = BASE_MIN((int64_t)sizeof cells, w->width - x);
        model_row_unpack(row + x / 64, count, cells);
        fwrite(cells, 1, (size_t)count, w->out->stream);
    }
    return base_output_check(w->out, err);
}

bool formats_write_npy(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    /* The data starts at a multiple of 64 bytes. Any two sizes fit in this much. */
    enum { DATA_AT = 128, PREFIX = 10, DICTIONARY = DATA_AT - PREFIX };
    const int64_t width = frame->region.size[MODEL_X], height = frame->region.size[MODEL_Y];
    if (!base_output_expect(out, base_saturating_mul((uint64_t)width, (uint64_t)height), err))
        return base_fail(err, err->status, "%s; choose a part with --region", err->message);

    char dictionary[DICTIONARY];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '|u1', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64 "), }",
             height, width);
    fprintf(out->stream, "%s%c%c%c%c%-*s\n", FORMATS_NPY_MAGIC, 1, 0, DICTIONARY, 0, DICTIONARY - 1,
            dictionary);
    return model_each_row(frame->cells, frame->region, put_row, &(writer){out, width}, err);
}
