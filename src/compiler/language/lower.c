/* A statement is lowered once for each offset at which it is read. Statements that wait for another
 * are kept on an explicit stack, so a long chain of temporaries cannot overflow the C stack. */
#include "compiler/language/lower.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/language/outside.h"
#include "compiler/language/terms.h"
#include "core/boundary.h"

/* Equal nodes are stored once, so the limit on nodes alone would not bound the work. */
enum { MAX_VISITS = 100 * CORE_MAX_NODES, MAX_RESULTS = 2 * CORE_MAX_NODES };
enum { FIRST_SLOTS = 64 };

/* A statement evaluated at the offset `shift`. Boundaries apply to the distance from `anchor`,
 * an offset at which the cell is known to be on the grid. The two differ only where a temporary
 * is computed off the grid. */
typedef struct {
    int32_t statement;
    int32_t shift[CORE_MAX_AXES], anchor[CORE_MAX_AXES];
} instance;

typedef struct {
    bool is_known;
    instance of;
    language_value value;
} result;

typedef struct {
    instance of;
    size_t term;  /* the next to lower */
    int64_t seen; /* how many of the instances that this term needs have been lowered */
} frame;

typedef struct {
    const language_unit *unit;
    const language_syntax *syntax;
    const language_walls *walls; /* those of the update, even for an init */
    core_model *model;
    language_terms terms;
    result *results; /* a hash table */
    frame *frames;
    core_ref *roots;
    language_value *values; /* the operand stack */
    size_t slot_count, result_count, frame_count, value_count, visits;
} lowering;

static result *result_for(const lowering *w, instance of)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = (uint32_t)of.statement * odd;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        hash = ((hash + (uint32_t)of.shift[axis]) * odd + (uint32_t)of.anchor[axis]) * odd;
    for (size_t i = hash >> 40;; i++) {
        result *slot = &w->results[i % w->slot_count];
        if (!slot->is_known || memcmp(&slot->of, &of, sizeof of) == 0) return slot;
    }
}

static bool memoise(lowering *w, result known)
{
    *result_for(w, known.of) = known;
    if (2 * ++w->result_count < w->slot_count) return true;
    result *old = w->results, *larger = calloc(2 * w->slot_count, sizeof *larger);
    if (!larger) return base_out_of_memory(w->syntax->source->err);
    w->results = larger;
    w->slot_count *= 2;
    for (size_t i = 0; i < w->slot_count / 2; i++)
        if (old[i].is_known) *result_for(w, old[i].of) = old[i];
    free(old);
    return true;
}

static core_ref exact(const lowering *w, int64_t value)
{
    return core_code_integer(&w->model->code, CORE_INT64, value);
}

static core_ref plus(const lowering *w, core_ref place, int64_t shift)
{
    return shift ? core_code_apply(&w->model->code, CORE_ADD, place, exact(w, shift), 0) : place;
}

static core_ref own_coordinate(const lowering *w, int axis)
{
    return core_code_add(&w->model->code, (core_node){CORE_COORD, CORE_INT64, .index = axis});
}

static core_ref wrapped_coordinate(const lowering *w, int axis, int64_t shift)
{
    core_code *code = &w->model->code;
    const core_ref own = own_coordinate(w, axis);
    if (!shift) return own;
    core_ref by = exact(w, shift);
    const core_ref size = language_side(&w->terms, axis);
    if (llabs(shift) > 1) by = core_code_apply(code, CORE_REM, by, size, 0);
    const core_ref moved = core_code_apply(code, CORE_ADD, own, by, 0);
    const core_ref outside = shift < 0 ? core_code_apply(code, CORE_LESS, moved, exact(w, 0), 0)
                                       : core_code_apply(code, CORE_LESS_EQUAL, size, moved, 0);
    const core_ref wrapped = core_code_apply(code, shift < 0 ? CORE_ADD : CORE_SUB, moved, size, 0);
    return core_code_apply(code, CORE_SELECT, outside, wrapped, moved);
}

static core_ref unwrapped_coordinate(const lowering *w, int axis, const instance *at)
{
    const int32_t wrapping = w->walls->wraps_past_walls ? at->anchor[axis] : 0;
    return plus(w, wrapped_coordinate(w, axis, wrapping), at->shift[axis] - wrapping);
}

static core_ref coordinate(const lowering *w, int axis, const instance *at)
{
    if (axis >= w->model->axes) return exact(w, 0);
    if (w->unit->edges[axis][0].kind == CORE_EDGE_PERIODIC)
        return wrapped_coordinate(w, axis, at->shift[axis]);
    return unwrapped_coordinate(w, axis, at);
}

static core_ref current_coordinate(void *context, int axis)
{
    const lowering *w = context;
    return coordinate(w, axis, &w->frames[w->frame_count - 1].of);
}

/* The read in the outermost statement that led here, which is where an error should point. */
static const char *outermost_term(const lowering *w)
{
    return w->syntax->terms[w->frames[0].term].word.text;
}

static bool is_within_radius(const lowering *w, const language_term *term, const int32_t *shift)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        if (abs(shift[axis]) > CORE_MAX_RADIUS)
            return language_fail_at(w->syntax, outermost_term(w),
                                    "this reads '%s' %d cells away along %c, since offsets add "
                                    "up; the radius can be at most %d",
                                    language_printable(term->word).text, abs(shift[axis]),
                                    "xyz"[axis], CORE_MAX_RADIUS);
    return true;
}

/* ---- Reading arrays and statements ---- */

typedef struct {
    lowering *w;
    const language_term *term;
    int32_t anchor[CORE_MAX_AXES], offset[CORE_MAX_AXES]; /* `offset` is relative to `anchor` */
    core_boundary_read boundary;
    bool converts; /* the boundary alters values, so they must be numbers of one type */
} reading;

static const core_edge *edge_crossed(const reading *r, int axis)
{
    return &r->boundary.edges[axis][r->offset[axis] > 0];
}

/* What is read at an offset from the anchor. */
static instance instance_at(const reading *r, const int32_t *offset)
{
    const language_walls *walls = r->w->walls;
    instance of = {r->term->index};
    const bool needs_anchor = r->term->op == LANGUAGE_STATEMENT &&
                              (walls->wraps_past_walls || walls->of[of.statement].meets_sides);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        of.shift[axis] = r->anchor[axis] + offset[axis];
        if (needs_anchor)
            of.anchor[axis] = edge_crossed(r, axis)->kind == CORE_EDGE_COMPUTED ? r->anchor[axis]
                                                                                : of.shift[axis];
    }
    return of;
}

static language_value value_of(const reading *r, const int32_t *offset)
{
    const instance of = instance_at(r, offset);
    if (r->term->op == LANGUAGE_STATEMENT) return result_for(r->w, of)->value;
    core_node node = {CORE_READ, r->w->terms.checker.compute, .index = r->term->index};
    memcpy(node.offset, of.shift, sizeof node.offset);
    return (language_value){core_code_add(&r->w->model->code, node)};
}

static core_ref value_at(void *context, const int32_t offset[CORE_MAX_AXES])
{
    const reading *r = context;
    r->w->visits++;
    if (r->w->visits > MAX_VISITS) r->w->model->code.failure = GRIDSTEP_INVALID;
    const language_value value = value_of(r, offset);
    return r->converts ? language_to_number(&r->w->terms.checker, value) : value.ref;
}

/* It wraps along the axes on which what is read does, whatever the model's boundary is. */
static core_ref outside_coordinate(const reading *r, int axis, int32_t offset)
{
    const lowering *w = r->w;
    const core_edge_kind kind = r->boundary.edges[axis][0].kind;
    instance at = {0};
    at.anchor[axis] = r->anchor[axis];
    at.shift[axis] = r->anchor[axis] + offset;
    if (kind == CORE_EDGE_COMPUTED || axis >= w->model->axes) return coordinate(w, axis, &at);
    return kind == CORE_EDGE_PERIODIC ? wrapped_coordinate(w, axis, at.shift[axis])
                                      : unwrapped_coordinate(w, axis, &at);
}

static core_ref outside(void *context, core_edge side, const int32_t offset[CORE_MAX_AXES])
{
    const reading *r = context;
    core_code *code = &r->w->model->code;
    const core_type type = core_code_type(code, value_at(context, r->offset));
    core_ref cell[CORE_MAX_AXES] = {0};
    for (int axis = 0; side.formula && axis < CORE_MAX_AXES; axis++)
        cell[axis] = outside_coordinate(r, axis, offset[axis]);
    if (side.formula) r->w->visits += (size_t)side.outside / 16;
    return language_outside_term(&r->w->terms, r->term, side, cell, type);
}

/* An array's boundary is left to whoever evaluates CORE_READ, unless it must become code. */
static void begin_reading(reading *r, const instance *reader)
{
    static const int64_t min_size[] = {1, 1, 1}, max_size[] = {INT64_MAX, INT64_MAX, INT64_MAX};
    lowering *w = r->w;
    const bool is_array = r->term->op == LANGUAGE_ARRAY, wraps = w->walls->wraps_past_walls;
    const core_array_spec *array = is_array ? &w->model->arrays[r->term->index] : NULL;
    r->boundary = (core_boundary_read){.code = &w->model->code,
                                       .min_size = min_size,
                                       .max_size = max_size,
                                       .value_at = value_at,
                                       .outside = outside,
                                       .context = r};
    if (is_array && (wraps || language_has_formula(array->edges)))
        memcpy(r->boundary.edges, array->edges, sizeof array->edges);
    if (!is_array)
        memcpy(r->boundary.edges, w->walls->of[r->term->index].edges, sizeof r->boundary.edges);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        if (is_array && array->axis != CORE_NONE && array->axis != axis) continue;
        r->anchor[axis] = r->boundary.shift[axis] = reader->anchor[axis];
        r->offset[axis] = reader->shift[axis] + r->term->offset[axis] - r->anchor[axis];
        if (!r->offset[axis] || !core_edge_needs_code(edge_crossed(r, axis)->kind)) continue;
        r->boundary.places[axis] = wraps ? wrapped_coordinate(w, axis, r->anchor[axis]) : CORE_NONE;
        r->converts |= core_edge_alters_values(edge_crossed(r, axis)->kind);
        w->model->bounds_computed_values = true;
    }
}

/* Enumerates the offsets that the boundary may read. Returns false past the last. */
static bool nth_offset(const reading *r, int64_t n, int32_t *offset)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int32_t own = r->offset[axis];
        const int count = abs(own - core_farthest_source(edge_crossed(r, axis)->kind, own)) + 1;
        offset[axis] = own + (own > 0 ? -1 : 1) * (int32_t)(n % count);
        n /= count;
    }
    return !n;
}

static void push_statement(lowering *w, instance of)
{
    w->frames[w->frame_count++] = (frame){of, w->syntax->statements[of.statement].first};
}

/* Gives the value of the frame's term, or pushes a statement that must be lowered first. */
static bool lower_read(lowering *w, frame *f, language_value *value, bool *waits)
{
    reading r = {w, &w->syntax->terms[f->term]};
    begin_reading(&r, &f->of);
    for (int32_t offset[CORE_MAX_AXES]; nth_offset(&r, f->seen, offset); f->seen++) {
        const instance of = instance_at(&r, offset);
        if (!is_within_radius(w, r.term, of.shift)) return false;
        *waits = r.term->op == LANGUAGE_STATEMENT && !result_for(w, of)->is_known;
        if (!*waits) continue;
        push_statement(w, of);
        return true;
    }
    f->seen = 0;
    *value = value_of(&r, r.offset);
    value->ref = core_read_with_boundary(&r.boundary, r.offset);
    if (r.term->op == LANGUAGE_ARRAY) value->ref = language_flush(&w->terms.checker, value->ref);
    return true;
}

/* ---- Terms and statements ---- */

/* Lowers the frame's next term, or pushes a statement that must be lowered first. */
static bool lower_term(lowering *w, frame *f)
{
    const language_term *term = &w->syntax->terms[f->term];
    const size_t arity = (size_t)language_arity(term->op);
    language_value *value = &w->values[w->value_count - arity];
    if (term->op == LANGUAGE_STATEMENT || term->op == LANGUAGE_ARRAY) {
        bool waits = false;
        if (!lower_read(w, f, value, &waits)) return false;
        if (waits) return true;
    } else if (!language_lower_term(&w->terms, term, value)) {
        return false;
    }
    w->value_count = w->value_count - arity + 1;
    f->term++;
    return true;
}

static bool pop_statement(lowering *w)
{
    const instance of = w->frames[--w->frame_count].of;
    const language_statement *statement = &w->syntax->statements[of.statement];
    language_value value = w->values[--w->value_count];
    const core_ref ref = language_end_terms(&w->terms, statement, &value);
    if (!w->frame_count) w->roots[of.statement] = ref;
    return memoise(w, (result){.is_known = true, of, value});
}

static bool lower_statement(lowering *w, int32_t statement)
{
    const language_statement *statements = w->syntax->statements;
    const core_code *code = &w->model->code;
    push_statement(w, (instance){statement});
    while (w->frame_count) {
        frame *f = &w->frames[w->frame_count - 1];
        const bool is_done = f->term == statements[f->of.statement].end;
        if (!(is_done ? pop_statement(w) : lower_term(w, f))) return false;
        if (code->failure == GRIDSTEP_NO_MEMORY) return base_out_of_memory(w->syntax->source->err);
        if (code->failure || ++w->visits > MAX_VISITS || w->result_count > MAX_RESULTS)
            return language_fail_at(w->syntax, statements[statement].name.text,
                                    "the model is too large: with its temporaries and functions "
                                    "written out, it has more than %d operations",
                                    CORE_MAX_NODES);
    }
    return true;
}

bool language_lower(const language_syntax *syntax, const language_walls *walls, core_ref *roots)
{
    const language_unit *unit = syntax->unit;
    core_model *model = unit->model;
    /* A statement reads only earlier ones, so none is on the stack twice. */
    frame *frames = calloc(syntax->statement_count + 1, sizeof *frames);
    lowering w = {.unit = unit,
                  .syntax = syntax,
                  .walls = walls,
                  .model = model,
                  .terms = language_terms_for(syntax, &model->code, current_coordinate, &w),
                  .results = calloc(FIRST_SLOTS, sizeof *w.results),
                  .frames = frames,
                  .values = calloc(syntax->term_count + 1, sizeof *w.values),
                  .slot_count = FIRST_SLOTS};
    w.roots = roots;
    bool ok = (w.results && w.frames && w.values) || base_out_of_memory(syntax->source->err);
    for (size_t i = 0; ok && i < syntax->statement_count; i++) ok = lower_statement(&w, (int32_t)i);
    free(w.results);
    free(frames);
    free(w.values);
    return ok;
}
