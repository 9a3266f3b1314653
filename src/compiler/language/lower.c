/* A statement is lowered once for each offset at which it is read. Statements that wait for another
 * are kept on an explicit stack, so a long chain of temporaries cannot overflow the C stack. */
#include "compiler/language/lower.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/language/outside.h"
#include "compiler/language/random.h"
#include "core/boundary.h"

/* Equal nodes are stored once, so the limit on nodes alone would not bound the work. */
enum { MAX_VISITS = 100 * CORE_MAX_NODES, MAX_RESULTS = 2 * CORE_MAX_NODES };
enum { FIRST_SLOTS = 64, FIRST_CONSTANT_SCOPE = 129 };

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
    language_checker checker;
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

static core_ref side(const lowering *w, int axis)
{
    if (axis >= w->model->axes) return exact(w, 1);
    return core_code_add(&w->model->code, (core_node){CORE_SIZE, CORE_INT64, .index = axis});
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
    const core_ref size = side(w, axis);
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

static core_ref random_call(const lowering *w, const language_term *call, const instance *at)
{
    const int init_array = w->syntax->index, fields = w->model->field_count;
    int scope = 0;
    if (w->syntax->kind == LANGUAGE_INIT)
        scope = init_array < fields ? 1 + init_array : FIRST_CONSTANT_SCOPE + init_array - fields;
    core_ref cell[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) cell[axis] = coordinate(w, axis, at);
    return language_random(&w->checker, call->op, scope << 16 | call->index, cell);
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
    core_node node = {CORE_READ, r->w->checker.compute, .index = r->term->index};
    memcpy(node.offset, of.shift, sizeof node.offset);
    return (language_value){core_code_add(&r->w->model->code, node)};
}

static core_ref value_at(void *context, const int32_t offset[CORE_MAX_AXES])
{
    const reading *r = context;
    r->w->visits++;
    if (r->w->visits > MAX_VISITS) r->w->model->code.failure = GRIDSTEP_INVALID;
    const language_value value = value_of(r, offset);
    return r->converts ? language_to_number(&r->w->checker, value) : value.ref;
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

static core_ref outside_formula(const reading *r, core_edge side, const int32_t *offset,
                                core_type type)
{
    core_ref cell[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        cell[axis] = outside_coordinate(r, axis, offset[axis]);
    r->w->visits += (size_t)side.outside / 16;
    language_checker checker = r->w->checker;
    checker.compute = type;
    const core_ref value = language_to_store(
        &checker, (language_value){language_outside_value(r->w->syntax, side, cell)});
    const language_statement *statement =
        r->term->op == LANGUAGE_STATEMENT ? &r->w->syntax->statements[r->term->index] : NULL;
    return statement && language_is_temporary(statement)
               ? value
               : language_stored(&checker, r->w->model->type, value);
}

static core_ref outside(void *context, core_edge side, const int32_t offset[CORE_MAX_AXES])
{
    const reading *r = context;
    core_code *code = &r->w->model->code;
    const core_type type = core_code_type(code, value_at(context, r->offset));
    if (side.formula) return outside_formula(r, side, offset, type);
    const double value = core_value_of(r->w->checker.compute, side.outside);
    return language_flush(&r->w->checker, core_code_real(code, type, value));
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
    if (r.term->op == LANGUAGE_ARRAY) value->ref = language_flush(&w->checker, value->ref);
    return true;
}

/* ---- Terms and statements ---- */

static bool lower_number(const lowering *w, const language_term *term, core_ref *ref)
{
    const core_type real = w->checker.real;
    const double value = term->number.real;
    if (!isfinite(core_value_of(real, core_bits_of(real, value))))
        return language_fail_at(w->syntax, term->word.text, "%s is too large for %s",
                                language_printable(term->word).text, core_type_name(real));
    *ref = term->number.is_whole ? exact(w, term->number.whole)
                                 : core_code_real(&w->model->code, real, value);
    return true;
}

static bool lower_leaf(const lowering *w, const language_term *term, const instance *at,
                       core_ref *ref)
{
    core_node node = {language_is_before_start(w->syntax) ? CORE_LITERAL : CORE_TIME, CORE_INT64};
    switch (term->op) {
    case LANGUAGE_NUMBER: return lower_number(w, term, ref);
    case LANGUAGE_COORD: *ref = coordinate(w, term->index, at); return true;
    case LANGUAGE_SIZE: *ref = side(w, term->index); return true;
    case LANGUAGE_PARAM:
        node = (core_node){CORE_PARAM, w->model->params[term->index].type, .index = term->index};
        break;
    default: break;
    }
    *ref = language_is_random(term->op) ? random_call(w, term, at)
                                        : core_code_add(&w->model->code, node);
    return true;
}

/* An index is rounded down. One that is NaN is off the table. */
static core_ref lower_index(const lowering *w, language_value index, core_ref count,
                            core_ref *is_inside)
{
    core_code *code = &w->model->code;
    core_ref ref = language_materialise(&w->checker, index).ref;
    if (core_code_type(code, ref) == CORE_BOOL) ref = language_to_number(&w->checker, index);
    const core_type type = core_code_type(code, ref);
    ref = core_is_real(type) ? language_to_store(&(language_checker){code, type, type,
                                                                     .flushes = w->checker.flushes},
                                                 (language_value){ref})
                             : ref;
    const core_ref is_past_start =
        core_code_apply(code, CORE_LESS_EQUAL, core_code_integer(code, type, 0), ref, 0);
    if (type != CORE_INT64) ref = core_code_add(code, (core_node){CORE_CONVERT, CORE_INT64, {ref}});
    *is_inside = core_code_apply(code, CORE_AND, is_past_start,
                                 core_code_apply(code, CORE_LESS, ref, count, 0), 0);
    return ref;
}

/* Off the table, it reads the table's first value and then drops that. */
static core_ref lower_lookup(const lowering *w, int table, const language_value indices[2])
{
    core_code *code = &w->model->code;
    const int params = w->model->tables[table].params;
    const core_ref columns = language_read_param(w->model, params + CORE_TABLE_COLUMNS);
    core_ref is_inside, has_column;
    core_ref place = lower_index(
        w, indices[0], language_read_param(w->model, params + CORE_TABLE_ROWS), &is_inside);
    if (w->model->tables[table].axes == 2) {
        const core_ref column = lower_index(w, indices[1], columns, &has_column);
        place = core_code_apply(code, CORE_ADD, core_code_apply(code, CORE_MUL, place, columns, 0),
                                column, 0);
        is_inside = core_code_apply(code, CORE_AND, is_inside, has_column, 0);
    }
    place = core_code_apply(code, CORE_SELECT, is_inside, place, exact(w, 0));
    place = core_code_apply(code, CORE_ADD,
                            language_read_param(w->model, params + CORE_TABLE_START), place, 0);
    const core_ref value =
        core_code_add(code, (core_node){CORE_LOOKUP, w->checker.compute, {place}});
    return language_flush(&w->checker,
                          core_code_apply(code, CORE_SELECT, is_inside, value,
                                          core_code_integer(code, w->checker.compute, 0)));
}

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
    } else if (term->op == LANGUAGE_TABLE) {
        *value = (language_value){lower_lookup(w, term->index, value)};
    } else if (!arity) {
        *value = (language_value){0};
        if (!lower_leaf(w, term, &f->of, &value->ref)) return false;
        value->ref = language_flush(&w->checker, value->ref);
    } else if (!language_apply(&w->checker, term->op, value)) {
        return language_fail_at(w->syntax, term->word.text,
                                "'%s' works on the bits of integers, but is given a real number",
                                language_printable(term->word).text);
    }
    w->value_count = w->value_count - arity + 1;
    f->term++;
    return true;
}

/* A reduction of integers is exact, and any other has the model's real type. */
static core_ref convert_for_param(const lowering *w, const language_statement *statement,
                                  language_value value)
{
    core_param *param = &w->model->params[statement->param];
    const bool is_real =
        core_is_real(w->model->type) || core_is_real(core_code_type(&w->model->code, value.ref));
    if (statement->store != CORE_TO_SCALAR) param->type = is_real ? w->checker.real : CORE_INT64;
    language_checker checker = w->checker;
    checker.compute = param->type;
    return language_to_store(&checker, value);
}

static bool pop_statement(lowering *w)
{
    const instance of = w->frames[--w->frame_count].of;
    const language_statement *statement = &w->syntax->statements[of.statement];
    language_value value = language_materialise(&w->checker, w->values[--w->value_count]);
    core_ref ref = value.ref;
    if (!language_is_temporary(statement)) {
        ref = statement->array == CORE_NONE ? convert_for_param(w, statement, value)
                                            : language_to_store(&w->checker, value);
        value = (language_value){ref};
    }
    if (!language_is_temporary(statement) && statement->array != CORE_NONE) {
        value.ref = language_stored(&w->checker, core_array_type(w->model, statement->array), ref);
        /* The store converts too, but the check for NaN must see the value that it leaves. */
        if (w->model->arrays[statement->array].own_type)
            value.ref = language_flush(&w->checker, ref = value.ref);
    }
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
    const bool is_real = core_is_real(model->type);
    /* A statement reads only earlier ones, so none is on the stack twice. */
    frame *frames = calloc(syntax->statement_count + 1, sizeof *frames);
    lowering w = {.unit = unit,
                  .syntax = syntax,
                  .walls = walls,
                  .model = model,
                  .checker = {.code = &model->code,
                              .compute = core_compute_type(model),
                              .real = language_real_type(model),
                              .divides_integers = !is_real && !language_is_before_start(syntax),
                              .fuses = unit->fuses,
                              .flushes = model->flushes},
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
