#include "formats/spread.h"

#include <stdlib.h>
#include <string.h>

/* A read from a device is slow to start, so all the places along the axis that these cells reach
 * are fetched first, in two pieces if they wrap round its end. */
static bool read_spread(void *owner, int array, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    const core_state *source = ((const formats_spread *)owner)->source;
    const core_model *model = source->job.model;
    const int axis = model->arrays[array].axis;
    const size_t item = core_item_size(model, array);
    const int64_t strides[] = {1, model->size[0], model->size[0] * model->size[1]};
    const int64_t stride = strides[axis], side = model->size[axis];
    const int64_t places = BASE_MIN((first + count - 1) / stride - first / stride + 1, side);
    const int64_t start = first / stride % side, head = BASE_MIN(places, side - start);
    char *line = malloc((size_t)places * item);
    if (!line) return base_out_of_memory(err);
    const bool ok = source->read(source->owner, array, start, head, line, err) &&
                    (head == places || source->read(source->owner, array, 0, places - head,
                                                    line + (size_t)head * item, err));
    for (int64_t i = 0, place = 0, left = stride - first % stride; ok && i < count; i++) {
        memcpy((char *)values + (size_t)i * item, line + (size_t)place * item, item);
        if (--left) continue;
        left = stride;
        place = place + 1 < places ? place + 1 : 0;
    }
    free(line);
    return ok;
}

const core_state *formats_spread_array(formats_spread *spread, const core_state *state, int array)
{
    const core_model *model = state->job.model;
    if (!model || model->arrays[array].axis == CORE_NONE) return state;
    spread->source = state;
    spread->arrays[array] =
        (core_array_spec){.axis = CORE_NONE, .own_type = model->arrays[array].own_type};
    spread->shape = (core_model){.axes = model->axes,
                                 .size = {model->size[0], model->size[1], model->size[2]},
                                 .type = model->type,
                                 .arrays = spread->arrays};
    spread->state = (core_state){.job.model = &spread->shape, .read = read_spread, .owner = spread};
    return &spread->state;
}
