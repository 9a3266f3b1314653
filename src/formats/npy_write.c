/* Writes an array of shape (W,), (H, W) or (D, H, W): a field in its type, or cells as uint8. */
#include <inttypes.h>

#include "formats/arrays.h"

typedef struct {
    base_output *out;
    int64_t width;
    int planes;
    core_type from, to; /* of a field, and in the file */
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

bool formats_check_area(const char *path, const formats_view *view, core_box box,
                        gridstep_error *err)
{
    return core_job_is_finite(&view->state.job) || core_box_area(box) <= 0x1p33 ||
           base_invalid(err,
                        "cannot write %s: %" PRId64 "x%" PRId64 " cells would take %s, and the "
                        "limit on the plane is 8 GiB; write all as .rle or .mc, or choose a part "
                        "for a .npy with params->region",
                        path, box.size[CORE_X], box.size[CORE_Y],
                        base_bytes(core_box_area(box)).text);
}

static bool put_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    const writer *w = context;
    const size_t size = core_type_size(w->to);
    if (w->from == w->to) fwrite(values, size, (size_t)count, w->out->stream);
    for (int64_t i = 0; w->from != w->to && i < count; i++)
        fwrite(&(core_bits){core_bits_of(w->to, core_value_at(w->from, values, i))}, size, 1,
               w->out->stream);
    return base_output_check(w->out, err);
}

bool formats_write_values(base_output *out, const core_state *state, int array, core_block block,
                          core_type as, gridstep_error *err)
{
    writer w = {out, .from = core_array_type(state->job.model, array), .to = as};
    return core_state_each_run(state, array, block, put_run, &w, err);
}

bool formats_write_npy(base_output *out, const formats_view *view, gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    const core_box box = core_box_of(view->region);
    const formats_array array = formats_array_of(view, view->first_field);
    const npy_header header = formats_array_header(&array);
    if (!formats_check_area(out->name, view, box, err) || !npy_write_header(out, &header, err))
        return false;
    writer w = {out, box.size[CORE_X], view->state.cells.planes};
    return model
               ? formats_write_values(out, &view->state, array.index, array.block, array.type, err)
               : core_each_row(view->state.cells, box, put_row, &w, err);
}
