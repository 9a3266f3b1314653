#include "core/boundary.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

typedef struct {
    int32_t along[CORE_MAX_AXES];
} offsets;

/* The cell on the grid that a read off the grid maps to. */
typedef struct {
    int64_t place;
    bool negates;
} source_cell;

static source_cell find_source_cell(core_edge_kind kind, int64_t place, int64_t size)
{
    if (kind == CORE_EDGE_NEAREST || (kind == CORE_EDGE_REFLECT && size == 1))
        return (source_cell){.place = BASE_CLAMP(place, 0, size - 1)};
    const int64_t repeats_last = kind != CORE_EDGE_REFLECT, period = 2 * (size - 1 + repeats_last);
    const int64_t phase = (place % period + period) % period;
    if (phase < size) return (source_cell){.place = phase};
    return (source_cell){period - phase - repeats_last, kind == CORE_EDGE_ANTISYMMETRIC};
}

int32_t core_farthest_source(core_edge_kind kind, int32_t offset)
{
    if (!offset || !core_edge_needs_code(kind) || kind == CORE_EDGE_FIXED) return offset;
    if (kind == CORE_EDGE_NEAREST) return 0;
    return kind == CORE_EDGE_REFLECT ? -offset : (offset > 0 ? 1 : -1) - offset;
}

static core_ref exact(core_code *code, int64_t value)
{
    return core_code_integer(code, CORE_INT64, value);
}

static core_ref side_of(core_code *code, int axis)
{
    return core_code_add(code, (core_node){CORE_SIZE, CORE_INT64, .index = axis});
}

/* Whether the reader is `depth` cells from a side; CORE_NONE if it cannot be. */
static core_ref is_at_side(const core_boundary_read *read, int axis, bool is_high, int64_t depth)
{
    core_code *code = read->code;
    if (read->places[axis] != CORE_NONE) {
        const core_ref place = is_high ? core_code_apply(code, CORE_SUB, side_of(code, axis),
                                                         exact(code, depth + 1), 0)
                                       : exact(code, depth);
        return core_code_apply(code, CORE_EQUAL, read->places[axis], place, 0);
    }
    const int64_t own_depth = depth + (is_high ? read->shift[axis] : -read->shift[axis]);
    return own_depth < 0 ? CORE_NONE : core_code_at_side(code, axis, is_high, own_depth);
}

static core_ref read_through(const core_boundary_read *read, offsets offset, int axis);

/* The value of a read that crosses a side `depth` cells from the reader. It depends on the
 * grid's size only when a reflection reaches the far side. */
static core_ref read_past(const core_boundary_read *read, offsets offset, int axis, int64_t depth)
{
    core_code *code = read->code;
    const int32_t distance = offset.along[axis];
    const core_edge edge = read->edges[axis][distance > 0];
    if (edge.kind == CORE_EDGE_FIXED) return read->outside(read->context, edge, offset.along);
    const int64_t largest =
        BASE_MIN(read->max_size[axis], abs(distance) + (edge.kind == CORE_EDGE_REFLECT));
    const int64_t smallest = edge.kind == CORE_EDGE_NEAREST
                                 ? largest
                                 : BASE_CLAMP(read->min_size[axis], depth + 1, largest);
    core_ref value = 0;
    for (int64_t size = largest; size >= smallest; size--) {
        const int64_t place = distance < 0 ? depth : size - 1 - depth;
        const source_cell cell = find_source_cell(edge.kind, place + distance, size);
        offset.along[axis] = (int32_t)(cell.place - place);
        core_ref there = read_through(read, offset, axis - 1);
        if (cell.negates) there = core_code_apply(code, CORE_NEG, there, 0, 0);
        if (size == largest) value = there;
        if (there == value) continue;
        const core_ref has_size =
            core_code_apply(code, CORE_EQUAL, side_of(code, axis), exact(code, size), 0);
        value = core_code_apply(code, CORE_SELECT, has_size, there, value);
    }
    return value;
}

/* Applies the boundaries of `axis` and those before it, so the later axis wins where sides meet. */
static core_ref read_through(const core_boundary_read *read, offsets offset, int axis)
{
    if (read->code->failure) return 0;
    if (axis < 0) return read->value_at(read->context, offset.along);
    const int32_t distance = offset.along[axis];
    core_ref value = read_through(read, offset, axis - 1);
    if (!core_edge_needs_code(read->edges[axis][distance > 0].kind)) return value;
    for (int64_t depth = 0; depth < BASE_MIN(abs(distance), read->max_size[axis]); depth++) {
        const core_ref is_there = is_at_side(read, axis, distance > 0, depth);
        if (is_there != CORE_NONE)
            value = core_code_apply(read->code, CORE_SELECT, is_there,
                                    read_past(read, offset, axis, depth), value);
    }
    return value;
}

core_ref core_read_with_boundary(const core_boundary_read *read,
                                 const int32_t offset[CORE_MAX_AXES])
{
    offsets own;
    memcpy(own.along, offset, sizeof own.along);
    return read_through(read, own, CORE_MAX_AXES - 1);
}
