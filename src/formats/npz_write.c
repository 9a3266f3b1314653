/* Writes NumPy's .npz: a ZIP with a .npy for each array and scalar. */
#include <stdlib.h>

#include "formats/archive.h"
#include "formats/arrays.h"

typedef struct {
    const base_output *out;
    const core_state *state;
    formats_array array;
    uint64_t done;
    void *values; /* only while it is this array's turn */
} array_source;

static bool next_chunk(void *state, const void **bytes, size_t *size, gridstep_error *err)
{
    array_source *s = state;
    if (!s->values) s->values = formats_chunk_buffer(&s->array);
    if (!s->values) return base_out_of_memory(err);
    const core_block chunk = formats_chunk_after(s->array.block, s->done);
    s->done += formats_block_values(chunk);
    *bytes = s->values;
    *size = formats_block_values(chunk) * core_type_size(s->array.type);
    return base_output_check(s->out, err) &&
           core_state_read(s->state, s->array.index, chunk, s->values, err);
}

static void free_source(void *state)
{
    free(((array_source *)state)->values);
    free(state);
}

static bool add_array(archive_writer *w, const base_output *out, const formats_view *view,
                      int index, gridstep_error *err)
{
    array_source *s = malloc(sizeof *s);
    if (!s) return base_out_of_memory(err);
    *s = (array_source){.out = out, .state = &view->state, .array = formats_array_of(view, index)};
    const npy_header header = formats_array_header(&s->array);
    return archive_add(w, s->array.name, &header, (archive_source){next_chunk, free_source, s},
                       err);
}

static bool next_scalar(void *state, const void **bytes, size_t *size, gridstep_error *err)
{
    (void)err;
    const core_param *scalar = state;
    *bytes = &scalar->bits;
    *size = core_type_size(scalar->type);
    return true;
}

static bool add_scalar(archive_writer *w, core_param *scalar, gridstep_error *err)
{
    const npy_header header = npy_header_of(scalar->type);
    return archive_add(w, scalar->name, &header,
                       (archive_source){.next = next_scalar, .state = scalar}, err);
}

bool formats_write_npz(base_output *out, const formats_view *view, gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    archive_writer *w = NULL;
    bool ok = formats_check_area(out->name, view, core_box_of(view->region), err) &&
              archive_begin(&w, err);
    for (int i = 0; ok && i < view->field_count + view->constant_count; i++)
        ok = add_array(w, out, view, view->first_field + i, err);
    for (int i = 0; ok && model && i < model->param_count; i++)
        if (model->params[i].is_scalar) ok = add_scalar(w, &model->params[i], err);
    ok = ok && archive_write_arrays(w, out, err);
    archive_writer_free(w);
    return ok;
}
