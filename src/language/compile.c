/* A statement is written out once for each offset at which it is read. Statements that wait for
 * another are kept on a stack of our own, so no chain of temporaries can overflow the real one. */
#include "language/compile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "language/typing.h"

/* Equal nodes are stored once, so the limit on nodes alone would not bound the work. */
enum { MOST_VISITS = 100 * MODEL_MOST_NODES, MOST_RESULTS = 2 * MODEL_MOST_NODES };
enum { FIRST_SLOTS = 64, FIRST_CONSTANT_SCOPE = 129 };

/* One statement, as seen from one offset. */
typedef struct {
    int32_t statement;
    int32_t shift[MODEL_MOST_AXES];
} instance;

typedef struct {
    bool is_known;
    instance of;
    language_value value;
} result;

typedef struct {
    instance of;
    size_t term; /* the next to write */
} frame;

typedef struct {
    const language_compiler *compiler;
    const language_syntax *syntax;
    model_stencil *model;
    language_typing typing;
    result *results; /* a hash table */
    frame *frames;
    language_value *values; /* the operands that wait for their operation */
    size_t slot_count, result_count, frame_count, value_count, visits;
} writer;

static result *result_for(const writer *w, instance of)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = (uint32_t)of.statement * odd;
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        hash = (hash + (uint32_t)of.shift[axis]) * odd;
    for (size_t i = hash >> 40;; i++) {
        result *slot = &w->results[i % w->slot_count];
        if (!slot->is_known || memcmp(&slot->of, &of, sizeof of) == 0) return slot;
    }
}

static bool remember(writer *w, result known)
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

static model_ref exact(const writer *w, int64_t value)
{
    return model_code_integer(&w->model->code, MODEL_INT64, value);
}

static model_ref side(const writer *w, int axis)
{
    if (axis >= w->model->axes) return exact(w, 1);
    return model_code_add(&w->model->code, (model_node){MODEL_SIZE, MODEL_INT64, .index = axis});
}

static model_ref coordinate(const writer *w, int axis, int64_t shift)
{
    model_code *code = &w->model->code;
    if (axis >= w->model->axes) return exact(w, 0);
    const model_ref own =
        model_code_add(code, (model_node){MODEL_COORD, MODEL_INT64, .index = axis});
    if (!shift) return own;
    model_ref by = exact(w, shift);
    if (!w->compiler->periodic[axis]) return model_code_apply(code, MODEL_ADD, own, by, 0);

    const model_ref size = side(w, axis);
    if (llabs(shift) > 1) by = model_code_apply(code, MODEL_REM, by, size, 0);
    const model_ref moved = model_code_apply(code, MODEL_ADD, own, by, 0);
    const model_ref outside = shift < 0 ? model_code_apply(code, MODEL_LESS, moved, exact(w, 0), 0)
                                        : model_code_apply(code, MODEL_LESS_EQUAL, size, moved, 0);
    const model_ref wrapped =
        model_code_apply(code, shift < 0 ? MODEL_ADD : MODEL_SUB, moved, size, 0);
    return model_code_apply(code, MODEL_SELECT, outside, wrapped, moved);
}

static model_ref random_call(const writer *w, int call, const int32_t *shift)
{
    const int starts = w->syntax->starts, fields = w->model->field_count;
    int scope = 0;
    if (starts != MODEL_NONE)
        scope = starts < fields ? 1 + starts : FIRST_CONSTANT_SCOPE + starts - fields;
    model_node node = {MODEL_RANDOM, w->typing.real, .index = scope << 16 | call};
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        node.args[axis] = coordinate(w, axis, shift[axis]);
    return model_code_add(&w->model->code, node);
}

/* The read in the statement being written that led here: its offset is the one to blame. */
static const char *outermost_term(const writer *w)
{
    return w->syntax->terms[w->frames[0].term].word.text;
}

/* `only` is the one axis that counts, or MODEL_NONE. */
static bool add_offsets(const writer *w, const language_term *term, const int32_t *shift, int only,
                        int32_t *sum)
{
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++) {
        sum[axis] = only == MODEL_NONE || only == axis ? shift[axis] + term->offset[axis] : 0;
        if (abs(sum[axis]) > MODEL_MOST_RADIUS)
            return language_fail_at(w->syntax, outermost_term(w),
                                    "this reads '%s' %d cells away along %c, since offsets add "
                                    "up; the radius can be at most %d",
                                    language_show(term->word).text, abs(sum[axis]), "xyz"[axis],
                                    MODEL_MOST_RADIUS);
    }
    return true;
}

static bool write_number(const writer *w, const language_term *term, model_ref *ref)
{
    const model_type real = w->typing.real;
    const double value = term->number.real;
    if (!isfinite(model_value_of(real, model_bits_of(real, value))))
        return language_fail_at(w->syntax, term->word.text, "%s is too large for %s",
                                language_show(term->word).text, model_type_name(real));
    *ref = term->number.is_whole ? exact(w, term->number.whole)
                                 : model_code_real(&w->model->code, real, value);
    return true;
}

static bool write_leaf(const writer *w, const language_term *term, const int32_t *shift,
                       model_ref *ref)
{
    model_node node = {.index = term->index};
    switch (term->op) {
    case LANGUAGE_NUMBER: return write_number(w, term, ref);
    case LANGUAGE_COORD: *ref = coordinate(w, term->index, shift[term->index]); return true;
    case LANGUAGE_SIZE: *ref = side(w, term->index); return true;
    case LANGUAGE_RANDOM: *ref = random_call(w, term->index, shift); return true;
    case LANGUAGE_TIME:
        node =
            (model_node){w->syntax->starts == MODEL_NONE ? MODEL_TIME : MODEL_LITERAL, MODEL_INT64};
        break;
    case LANGUAGE_PARAM:
        node.op = MODEL_PARAM;
        node.type = w->model->params[term->index].type;
        break;
    default:
        node.op = MODEL_READ;
        node.type = w->typing.compute;
        if (!add_offsets(w, term, shift, w->model->arrays[term->index].axis, node.offset))
            return false;
    }
    *ref = model_code_add(&w->model->code, node);
    return true;
}

static void begin(writer *w, instance of)
{
    w->frames[w->frame_count++] = (frame){of, w->syntax->statements[of.statement].first};
}

/* Writes the frame's next term, or begins the statement that the term must wait for. */
static bool write_term(writer *w, frame *f)
{
    const language_term *term = &w->syntax->terms[f->term];
    const size_t arity = (size_t)language_arity(term->op);
    language_value *value = &w->values[w->value_count - arity];
    if (term->op == LANGUAGE_STATEMENT) {
        instance of = {term->index};
        if (!add_offsets(w, term, f->of.shift, MODEL_NONE, of.shift)) return false;
        const result *known = result_for(w, of);
        if (!known->is_known) {
            begin(w, of);
            return true;
        }
        *value = known->value;
    } else if (!arity) {
        *value = (language_value){0};
        if (!write_leaf(w, term, f->of.shift, &value->ref)) return false;
    } else if (!language_operate(&w->typing, term->op, value)) {
        return language_fail_at(w->syntax, term->word.text,
                                "'%s' works on the bits of integers, but is given a real number",
                                language_show(term->word).text);
    }
    w->value_count = w->value_count - arity + 1;
    f->term++;
    return true;
}

static bool finish(writer *w)
{
    const instance of = w->frames[--w->frame_count].of;
    const int array = w->syntax->statements[of.statement].array;
    language_value value = language_settle(&w->typing, w->values[--w->value_count]);
    if (array != MODEL_NONE) {
        const model_ref ref = language_to_store(&w->typing, value);
        model_array_spec *spec = &w->model->arrays[array];
        if (!w->frame_count) *(w->syntax->starts == MODEL_NONE ? &spec->next : &spec->init) = ref;
        value = language_stored(&w->typing, ref);
    }
    return remember(w, (result){true, of, value});
}

static bool write_statement(writer *w, int32_t statement)
{
    const language_statement *statements = w->syntax->statements;
    const model_code *code = &w->model->code;
    begin(w, (instance){statement});
    while (w->frame_count) {
        frame *f = &w->frames[w->frame_count - 1];
        const bool is_done = f->term == statements[f->of.statement].end;
        if (!(is_done ? finish(w) : write_term(w, f))) return false;
        if (code->failure == GRIDSTEP_NO_MEMORY) return base_out_of_memory(w->syntax->source->err);
        if (code->failure || ++w->visits > MOST_VISITS || w->result_count > MOST_RESULTS)
            return language_fail_at(w->syntax, statements[statement].name.text,
                                    "the model is too large: with its temporaries and functions "
                                    "written out, it has more than %d operations",
                                    MODEL_MOST_NODES);
    }
    return true;
}

static bool write_all(const language_compiler *compiler, const language_syntax *syntax)
{
    model_stencil *model = compiler->model;
    const bool is_real = model_is_real(model->type);
    /* A statement reads only earlier ones, so none is on the stack twice. */
    writer w = {compiler,
                syntax,
                model,
                {.code = &model->code,
                 .stored = model->type,
                 .compute = model_compute_type(model),
                 .real = is_real ? model->type : MODEL_FLOAT32,
                 .divides_integers = !is_real && syntax->starts == MODEL_NONE,
                 .fuses = compiler->fuses},
                calloc(FIRST_SLOTS, sizeof *w.results),
                calloc(syntax->statement_count + 1, sizeof *w.frames),
                calloc(syntax->term_count + 1, sizeof *w.values),
                FIRST_SLOTS};
    bool ok = (w.results && w.frames && w.values) || base_out_of_memory(syntax->source->err);
    for (size_t i = 0; ok && i < syntax->statement_count; i++) ok = write_statement(&w, (int32_t)i);
    free(w.results);
    free(w.frames);
    free(w.values);
    return ok;
}

bool language_compile(const language_compiler *compiler, const language_item *item, int starts)
{
    language_syntax syntax = {compiler->source, item, starts};
    const bool ok = language_parse(&syntax, compiler->model) && write_all(compiler, &syntax);
    free(syntax.terms);
    free(syntax.statements);
    return ok;
}
