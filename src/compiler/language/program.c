/* All the passes are parsed before any is lowered, since one of them may force the boundaries of
 * all arrays into the code. */
#include "compiler/language/program.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/language/convolve_passes.h"
#include "compiler/language/integrate.h"
#include "compiler/language/lower.h"
#include "compiler/language/outside.h"
#include "compiler/language/points.h"
#include "compiler/language/stages.h"
#include "compiler/language/starts.h"
#include "compiler/language/statements.h"

/* A loop takes up to 6 of the model's passes beside its body, and `stop` takes 3. */
enum { MAX_LOWERED = 7 * LANGUAGE_MAX_PASSES + CORE_MAX_PROBES + 3 };

typedef struct {
    language_unit *unit;
    core_model *model;
    language_syntax
        texts[MAX_LOWERED]; /* for each of the model's passes; some have no statements */
    language_walls walls[MAX_LOWERED];
    core_ref *roots[MAX_LOWERED]; /* the values of their statements */
    language_stages stages;
    int written; /* passes as the user counts them, but one for each stage */
    int depth;   /* of the loops that are open */
} program;

static core_pass *add_pass(program *p, core_pass_kind kind, core_ref condition)
{
    p->texts[p->model->pass_count] = (language_syntax){.unit = p->unit, .source = p->unit->source};
    core_pass *pass = &p->model->passes[p->model->pass_count++];
    *pass = (core_pass){kind, .condition = condition};
    return pass;
}

static language_syntax *add_text(program *p, const language_item *item, language_text_kind kind)
{
    language_syntax *text = &p->texts[add_pass(p, CORE_PASS_UPDATE, CORE_NONE) - p->model->passes];
    *text = (language_syntax){p->unit,
                              p->unit->source,
                              item,
                              kind,
                              .is_repeated = p->depth > 0,
                              .randoms = p->unit->randoms};
    return text;
}

static bool count_pass(program *p, const language_item *item)
{
    return ++p->written <= LANGUAGE_MAX_PASSES ||
           language_fail(p->unit->source, item->place,
                         "a model can have at most %d passes, counting each stage of a method",
                         LANGUAGE_MAX_PASSES);
}

static bool add_statements(program *p, const language_item *item, language_text_kind kind,
                           language_syntax **text)
{
    if (item->shape != LANGUAGE_SCALAR)
        return language_fail(p->unit->source, item->place,
                             "'%s' must be statements, best on the lines after a '|'",
                             item->key ? item->key->text : "a pass");
    if (!count_pass(p, item)) return false;
    *text = add_text(p, item, kind);
    return language_parse_statements(*text);
}

/* ---- Conditions and loops ---- */

/* Adds a pass that puts the item's value in a new hidden parameter: 1 or 0 for a condition. */
static bool add_value(program *p, const language_source *source, const language_item *item,
                      bool is_condition, int *param)
{
    language_syntax *text = add_text(p, item, LANGUAGE_VALUE);
    text->source = source;
    language_statement statement = language_temporary(language_item_word(item), true);
    const bool ok =
        language_add_hidden(p->unit, item->place, CORE_INT64, &statement.param) &&
        language_parse_item(text, item) &&
        (!is_condition || (language_add_term(text, (language_term){LANGUAGE_NUMBER, statement.name,
                                                                   .number.is_whole = true}) &&
                           language_add_op(text, LANGUAGE_NOT_EQUAL, statement.name))) &&
        language_end_statement(text, statement, 0);
    p->unit->randoms = text->randoms;
    *param = statement.param;
    return ok;
}

static core_ref is_positive(const program *p, int param)
{
    core_code *code = &p->model->code;
    return core_code_apply(code, CORE_LESS, core_code_integer(code, CORE_INT64, 0),
                           language_read_param(p->model, param), 0);
}

static core_ref is_used_up(const program *p, int counter)
{
    return core_code_apply(&p->model->code, CORE_NOT, is_positive(p, counter), 0, 0);
}

static bool count_down(program *p, int counter)
{
    core_code *code = &p->model->code;
    core_pass *pass = add_pass(p, CORE_PASS_UPDATE, CORE_NONE);
    pass->stores = malloc(sizeof *pass->stores);
    if (!pass->stores) return base_out_of_memory(p->unit->source->err);
    pass->stores[pass->store_count++] =
        (core_store){CORE_TO_SCALAR, counter,
                     core_code_apply(code, CORE_SUB, language_read_param(p->model, counter),
                                     core_code_integer(code, CORE_INT64, 1), 0)};
    return true;
}

static bool add_passes(program *p, const language_item *item);

static bool add_body(program *p, const language_item *body)
{
    if (p->depth == LANGUAGE_MAX_REPEAT_DEPTH)
        return language_fail(p->unit->source, body->key->place,
                             "'repeat' can be nested at most %d deep", LANGUAGE_MAX_REPEAT_DEPTH);
    p->depth++;
    const bool ok = add_passes(p, body);
    p->depth--;
    return ok;
}

static bool repeat_times(program *p, const language_item *body, const language_item *times)
{
    int counter;
    if (!add_value(p, p->unit->source, times, false, &counter)) return false;
    core_pass *skip = add_pass(p, CORE_PASS_JUMP, is_used_up(p, counter));
    const int top = p->model->pass_count;
    if (!add_body(p, body) || !count_down(p, counter)) return false;
    add_pass(p, CORE_PASS_JUMP, is_positive(p, counter))->target = top;
    skip->target = p->model->pass_count;
    return true;
}

static bool repeat_until(program *p, const language_item *body, const language_item *until,
                         const language_item *limit)
{
    const language_source *source = p->unit->source;
    int counter, is_done;
    if (!add_value(p, source, limit, false, &counter)) return false;
    const int top = p->model->pass_count;
    if (!add_body(p, body) || !add_value(p, source, until, true, &is_done) ||
        !count_down(p, counter))
        return false;
    const core_ref goes_on = is_used_up(p, is_done);
    core_pass *fail =
        add_pass(p, CORE_PASS_FAIL,
                 core_code_apply(&p->model->code, CORE_AND, goes_on, is_used_up(p, counter), 0));
    fail->message = base_format("'repeat' reached its limit of %s rounds before %s held",
                                language_printable(language_item_word(limit)).text,
                                language_printable(language_item_word(until)).text);
    add_pass(p, CORE_PASS_JUMP, goes_on)->target = top;
    return fail->message || base_out_of_memory(source->err);
}

static bool add_repeat(program *p, const language_item *item)
{
    enum { REPEAT, TIMES, UNTIL, LIMIT, KEYS };
    static const char *const keys[KEYS + 1] = {"repeat", "times", "until", "limit"};
    const language_source *source = p->unit->source;
    const language_item *values[KEYS];
    if (!language_take_keys(source, item, keys, values) || !count_pass(p, item)) return false;
    if (!values[TIMES] == !values[UNTIL] || (values[TIMES] && values[LIMIT]))
        return language_fail(source, item->place,
                             "'repeat' needs either 'times', or 'until' with 'limit'");
    if (values[TIMES]) return repeat_times(p, values[REPEAT], values[TIMES]);
    if (!values[LIMIT])
        return language_fail(source, values[UNTIL]->key->place,
                             "'until' needs a 'limit' on the rounds, such as limit: 10000, so that "
                             "a solve that fails is noticed");
    return repeat_until(p, values[REPEAT], values[UNTIL], values[LIMIT]);
}

/* ---- Other passes ---- */

/* Every stage gets the same random numbers. */
static bool add_integrate(program *p, const language_item *item)
{
    enum { INTEGRATE, METHOD, DT, KEYS };
    static const char *const keys[KEYS + 1] = {"integrate", "method", "dt"};
    const language_source *source = p->unit->source;
    const language_item *values[KEYS];
    if (!language_take_keys(source, item, keys, values)) return false;
    if (!values[METHOD] || !values[DT])
        return language_fail(
            source, item->place,
            "'integrate' needs a 'method' and a 'dt' beside it, such as method: rk4 and dt: 0.01");
    const language_word name = language_item_word(values[METHOD]);
    const int method = language_find_keyword(name, language_method_names);
    if (method < 0)
        return language_fail(source, values[METHOD]->place, "unknown method '%s'%s",
                             language_printable(name).text,
                             language_choices(name, language_method_names).text);
    language_syntax *text;
    for (int stage = 0; stage <= method; stage++)
        if (!add_statements(p, values[INTEGRATE], LANGUAGE_RATES, &text) ||
            !language_integrate(text, method, stage, values[DT], &p->stages))
            return false;
    p->unit->randoms = text->randoms;
    return true;
}

static bool add_injection(program *p, const language_item *item)
{
    if (!count_pass(p, item)) return false;
    language_syntax *text = add_text(p, item, LANGUAGE_AT_POINTS);
    const bool ok = language_parse_injection(item, &p->model->passes[text - p->texts], text);
    p->unit->randoms = text->randoms;
    return ok;
}

static bool add_keyed_pass(program *p, const language_item *item)
{
    static const char *const names[] = {"repeat", "integrate", "inject", NULL};
    static bool (*const adders[])(program *, const language_item *) = {add_repeat, add_integrate,
                                                                       add_injection};
    for (const language_item *value = item->first; value; value = value->next) {
        const int kind = language_find_keyword(language_word_of(value->key->text), names);
        if (kind >= 0) return adders[kind](p, item);
    }
    if (item->first && strchr(item->first->key->text, '='))
        return language_fail(
            p->unit->source, item->place,
            "YAML splits these statements at their ': '; put them on the lines after a '|'");
    const language_word first = language_word_of(item->first ? item->first->key->text : "");
    return language_fail(
        p->unit->source, item->place,
        "a pass is statements, best on the lines after a '|', or has a key that says its kind%s",
        language_choices(first, names).text);
}

/* A list of passes, or a single one. */
static bool add_passes(program *p, const language_item *item)
{
    if (item->shape == LANGUAGE_MAPPING) return add_keyed_pass(p, item);
    if (item->shape != LANGUAGE_LIST) {
        language_syntax *text;
        if (!add_statements(p, item, LANGUAGE_UPDATE, &text)) return false;
        p->unit->randoms = text->randoms;
        return true;
    }
    if (!item->first) return language_fail(p->unit->source, item->place, "this list has no passes");
    for (item = item->first; item; item = item->next)
        if (!add_passes(p, item)) return false;
    return true;
}

/* Probes change nothing else, so their calls of random functions are not counted. */
static bool add_probes(program *p, const language_item *probes)
{
    core_model *model = p->model;
    const language_source *source = p->unit->source;
    if (!probes || probes->shape == LANGUAGE_NULL) return true;
    if (probes->shape != LANGUAGE_MAPPING)
        return language_fail(
            source, probes->place,
            "'probes' must hold names and values, as in {record: {value: u, at: receivers}}");
    if (probes->count > CORE_MAX_PROBES)
        return language_fail(source, probes->place, "a model can have at most %d probes",
                             CORE_MAX_PROBES);
    model->probes = calloc(CORE_MAX_PROBES, sizeof *model->probes);
    if (!model->probes) return base_out_of_memory(source->err);
    for (const language_item *item = probes->first; item; item = item->next) {
        language_syntax *text = add_text(p, item, LANGUAGE_AT_POINTS);
        if (!language_parse_probe(item, &model->passes[text - p->texts], text,
                                  &model->probes[model->probe_count++]))
            return false;
    }
    return true;
}

static bool add_stop(program *p, const language_source *source, const language_item *stop)
{
    int holds;
    if (!stop) return true;
    if (!add_value(p, source, stop, true, &holds)) return false;
    add_pass(p, CORE_PASS_STOP, is_positive(p, holds));
    return true;
}

/* ---- Lowering ---- */

static bool lower_pass(program *p, int index)
{
    const language_syntax *text = &p->texts[index];
    const language_walls *walls = &p->walls[index];
    core_pass *pass = &p->model->passes[index];
    const size_t count = text->statement_count;
    if (!count) return true;
    for (size_t i = 0; i < count; i++)
        if (!language_compile_boundary(p->unit, walls->of[i].edges)) return false;
    core_ref *roots = p->roots[index] = calloc(count, sizeof *roots);
    pass->stores = calloc(count, sizeof *pass->stores);
    const bool ok = roots && pass->stores ? language_lower(text, walls, roots)
                                          : base_out_of_memory(text->source->err);
    for (size_t i = 0; ok && i < count; i++) {
        const language_statement *s = &text->statements[i];
        if (language_is_temporary(s)) continue;
        pass->stores[pass->store_count++] = s->array == CORE_NONE
                                                ? (core_store){s->store, s->param, roots[i]}
                                                : (core_store){CORE_TO_ARRAY, s->array, roots[i]};
    }
    return ok;
}

/* Once the arrays' boundaries are in the code, for the inits too, every read wraps round. */
static bool make_periodic(const program *p)
{
    if (!language_compile_inits(p->unit, &(language_walls){.wraps_past_walls = true})) return false;
    for (int i = 0; i < core_all_arrays(p->model); i++)
        for (int side = 0; side < 2 * CORE_MAX_AXES; side++)
            p->model->arrays[i].edges[side / 2][side % 2].kind = CORE_EDGE_PERIODIC;
    p->model->bounds_computed_values = true;
    return true;
}

static bool lower_all(program *p)
{
    const int count = p->model->pass_count;
    if (!language_check_temporaries(p->texts, (size_t)count)) return false;
    bool wraps = false;
    for (int i = 0; i < count; i++) {
        if (!language_find_walls(&p->texts[i], &p->walls[i])) return false;
        wraps |= p->walls[i].wraps_past_walls;
    }
    for (int i = p->model->array_count; i < core_all_arrays(p->model); i++)
        if (!language_compile_boundary(p->unit, p->model->arrays[i].edges)) return false;
    for (int i = 0; i < count; i++) {
        p->walls[i].wraps_past_walls = wraps;
        if (!lower_pass(p, i)) return false;
    }
    return (!wraps || make_periodic(p)) &&
           language_insert_convolutions(p->texts, p->walls, p->roots) &&
           (p->model->code.failure || language_find_stages(p->texts, p->walls));
}

/* They come after every target of a jump. */
static void drop_probes(core_model *model)
{
    int kept = 0;
    for (int i = 0; i < model->pass_count; i++) {
        if (model->passes[i].kind == CORE_PASS_SAMPLE)
            free(model->passes[i].stores);
        else
            model->passes[kept++] = model->passes[i];
    }
    model->pass_count = kept;
    model->probe_count = 0;
}

/* A step that is one pass over the fields needs no list, and gets the fastest kernels. Those write
 * only the model's own type. */
static void set_next(core_model *model)
{
    bool is_plain = model->pass_count == 2 && model->passes->kind == CORE_PASS_UPDATE;
    for (int i = 0; i < model->passes->store_count; i++)
        is_plain &= model->passes->stores[i].kind == CORE_TO_ARRAY &&
                    !model->arrays[model->passes->stores[i].index].own_type;
    for (int p = 0; p < model->pass_count; p++) {
        const core_pass *pass = &model->passes[p];
        for (int i = 0; i < pass->store_count; i++) {
            const core_store store = pass->stores[i];
            const core_node itself = {CORE_READ, core_compute_type(model), .index = store.index};
            if (store.kind == CORE_TO_ARRAY)
                model->arrays[store.index].next =
                    is_plain ? store.value : core_code_add(&model->code, itself);
        }
    }
    if (!is_plain) return;
    free(model->passes->stores);
    free(model->passes);
    model->passes = NULL;
    model->pass_count = 0;
}

bool language_compile_program(language_unit *unit, const language_item *update,
                              const language_source *stop_source, const language_item *stop)
{
    core_model *model = unit->model;
    program *p = calloc(1, sizeof *p);
    model->passes = calloc(MAX_LOWERED, sizeof *model->passes);
    if (!p || !model->passes) {
        free(p);
        return base_out_of_memory(unit->source->err);
    }
    p->unit = unit;
    p->model = model;
    const bool ok = add_passes(p, update) && add_pass(p, CORE_PASS_TICK, CORE_NONE) &&
                    add_probes(p, unit->probes) && add_stop(p, stop_source, stop) && lower_all(p);
    for (int i = 0; i < MAX_LOWERED; i++) {
        language_syntax_free(&p->texts[i]);
        free(p->roots[i]);
        free(p->walls[i].of);
    }
    free(p);
    if (!ok) return false;
    if (!unit->samples_probes) drop_probes(model);
    language_drop_formulas(model);
    set_next(model);
    if (model->code.failure == GRIDSTEP_NO_MEMORY) return base_out_of_memory(unit->source->err);
    return !model->code.failure ||
           language_fail(unit->source, update->place,
                         "the model is too large: it has more than %d operations", CORE_MAX_NODES);
}
