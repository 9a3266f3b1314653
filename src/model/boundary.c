#include "model/boundary.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

typedef struct {
    int32_t along[MODEL_MOST_AXES];
} offsets;

/* The cell that stands in for one off the grid. */
typedef struct {
    int64_t place;
    bool negates;
} stand_in;

static stand_in find_stand_in(model_edge_kind kind, int64_t place, int64_t size)
{
    if (kind == MODEL_EDGE_NEAREST || (kind == MODEL_EDGE_REFLECT && size == 1))
        return (stand_in){.place = BASE_CLAMP(place, 0, size - 1)};
    const int64_t repeats_last = kind != MODEL_EDGE_REFLECT, period = 2 * (size - 1 + repeats_last);
    const int64_t phase = (place % period + period) % period;
    if (phase < size) return (stand_in){.place = phase};
    return (stand_in){period - phase - repeats_last, kind == MODEL_EDGE_ANTISYMMETRIC};
}

int32_t model_farthest_stand_in(model_edge_kind kind, int32_t offset)
{
    if (!offset || !model_edge_needs_code(kind) || kind == MODEL_EDGE_FIXED) return offset;
    if (kind == MODEL_EDGE_NEAREST) return 0;
    return kind == MODEL_EDGE_REFLECT ? -offset : (offset > 0 ? 1 : -1) - offset;
}

static model_ref exact(model_code *code, int64_t value)
{
    return model_code_integer(code, MODEL_INT64, value);
}

static model_ref side_of(model_code *code, int axis)
{
    return model_code_add(code, (model_node){MODEL_SIZE, MODEL_INT64, .index = axis});
}

/* Whether the reader is `depth` cells from a side; MODEL_NONE if it cannot be. */
static model_ref is_at_side(const model_boundary_read *read, int axis, bool is_high, int64_t depth)
{
    model_code *code = read->code;
    if (read->places[axis] != MODEL_NONE) {
        const model_ref place = is_high ? model_code_apply(code, MODEL_SUB, side_of(code, axis),
                                                           exact(code, depth + 1), 0)
                                        : exact(code, depth);
        return model_code_apply(code, MODEL_EQUAL, read->places[axis], place, 0);
    }
    const int64_t own_depth = depth + (is_high ? read->shift[axis] : -read->shift[axis]);
    return own_depth < 0 ? MODEL_NONE : model_code_at_side(code, axis, is_high, own_depth);
}

static model_ref read_through(const model_boundary_read *read, offsets offset, int axis);

/* What a read gives to a reader that is `depth` cells from the side that it crosses. Only a mirror
 * image that reaches the far side depends on the size. */
static model_ref read_past(const model_boundary_read *read, offsets offset, int axis, int64_t depth)
{
    model_code *code = read->code;
    const int32_t distance = offset.along[axis];
    const model_edge edge = read->edges[axis][distance > 0];
    if (edge.kind == MODEL_EDGE_FIXED) return read->outside(read->context, edge.outside);
    const int64_t largest =
        BASE_MIN(read->most[axis], abs(distance) + (edge.kind == MODEL_EDGE_REFLECT));
    const int64_t smallest = edge.kind == MODEL_EDGE_NEAREST
                                 ? largest
                                 : BASE_CLAMP(read->least[axis], depth + 1, largest);
    model_ref value = 0;
    for (int64_t size = largest; size >= smallest; size--) {
        const int64_t place = distance < 0 ? depth : size - 1 - depth;
        const stand_in cell = find_stand_in(edge.kind, place + distance, size);
        offset.along[axis] = (int32_t)(cell.place - place);
        model_ref there = read_through(read, offset, axis - 1);
        if (cell.negates) there = model_code_apply(code, MODEL_NEG, there, 0, 0);
        if (size == largest) value = there;
        if (there == value) continue;
        const model_ref has_size =
            model_code_apply(code, MODEL_EQUAL, side_of(code, axis), exact(code, size), 0);
        value = model_code_apply(code, MODEL_SELECT, has_size, there, value);
    }
    return value;
}

/* Applies the boundaries of `axis` and those before it, so the later axis wins where sides meet. */
static model_ref read_through(const model_boundary_read *read, offsets offset, int axis)
{
    if (read->code->failure) return 0;
    if (axis < 0) return read->value_at(read->context, offset.along);
    const int32_t distance = offset.along[axis];
    model_ref value = read_through(read, offset, axis - 1);
    if (!model_edge_needs_code(read->edges[axis][distance > 0].kind)) return value;
    for (int64_t depth = 0; depth < BASE_MIN(abs(distance), read->most[axis]); depth++) {
        const model_ref is_there = is_at_side(read, axis, distance > 0, depth);
        if (is_there != MODEL_NONE)
            value = model_code_apply(read->code, MODEL_SELECT, is_there,
                                     read_past(read, offset, axis, depth), value);
    }
    return value;
}

model_ref model_read_through(const model_boundary_read *read, const int32_t offset[MODEL_MOST_AXES])
{
    offsets own;
    memcpy(own.along, offset, sizeof own.along);
    return read_through(read, own, MODEL_MOST_AXES - 1);
}
