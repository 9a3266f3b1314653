#include "compiler/language/integrate.h"

#include "compiler/language/statements.h"

const char *const language_method_names[] = {"euler", "heun", "ssprk3", "rk4", NULL};

/* What each stage of each method sets, and then its value in postfix order. u is the value before
 * the step, s the stage, a the sum of rates, k the rate at the last stage, and h the time step. */
static const char *const schemes[4][4][2] = {
    {{"u=uhk*+"}},
    {{"s=uhk*+"}, {"u=ushk*++2/"}},
    {{"s=uhk*+"}, {"s=3u*shk*++4/"}, {"u=u2shk*+*+3/"}},
    {{"s=uh2/k*+", "a=k"}, {"s=uh2/k*+", "a=a2k*+"}, {"s=uhk*+", "a=a2k*+"}, {"u=uh6/ak+*+"}},
};

typedef struct {
    language_syntax *syntax;
    language_stages *stages;
    int32_t dt; /* its statement */
} integrator;

/* A stage has its field's boundary, as in the method of lines, but the model's type. */
static bool add_hidden_array(const integrator *g, const language_statement *rate, int *array)
{
    core_model *model = g->syntax->unit->model;
    if (core_all_arrays(model) == CORE_MAX_ARRAYS)
        return language_fail_at(
            g->syntax, rate->name.text,
            "a model can have at most %d arrays, with those that hold its stages", CORE_MAX_ARRAYS);
    *array = model->array_count + model->hidden_arrays++;
    model->arrays[*array] = model->arrays[rate->array];
    model->arrays[*array].file = model->arrays[*array].file_place = NULL;
    model->arrays[*array].own_type = 0;
    return true;
}

/* The term that reads u, s or a. */
static bool find_state(const integrator *g, const language_statement *rate, char letter,
                       language_term *term)
{
    const bool is_field = rate->array != CORE_NONE;
    *term = (language_term){is_field ? LANGUAGE_ARRAY : LANGUAGE_PARAM, rate->name,
                            is_field ? rate->array : rate->param};
    if (letter == 'u') return true;
    int *hidden = &(is_field ? g->stages->arrays : g->stages->params)[term->index][letter == 'a'];
    const language_unit *unit = g->syntax->unit;
    const bool ok =
        *hidden || (is_field ? add_hidden_array(g, rate, hidden)
                             : language_add_hidden(unit, g->syntax->item->place,
                                                   unit->model->params[rate->param].type, hidden));
    term->index = *hidden;
    return ok;
}

static bool add_symbol(const integrator *g, int32_t rate, char symbol)
{
    const language_statement *statement = &g->syntax->statements[rate];
    language_term term = {LANGUAGE_STATEMENT, statement->name, symbol == 'k' ? rate : g->dt};
    if (symbol >= '0' && symbol <= '9')
        return language_add_real(g->syntax, symbol - '0', term.word);
    if (symbol == '+' || symbol == '*' || symbol == '/')
        return language_add_op(g->syntax,
                               symbol == '+'   ? LANGUAGE_ADD
                               : symbol == '*' ? LANGUAGE_MUL
                                               : LANGUAGE_DIV,
                               term.word);
    return (symbol == 'k' || symbol == 'h' || find_state(g, statement, symbol, &term)) &&
           language_add_term(g->syntax, term);
}

static bool add_line(const integrator *g, int32_t rate, const char *line)
{
    language_term target;
    if (!find_state(g, &g->syntax->statements[rate], *line, &target)) return false;
    for (const char *symbol = line + 2; *symbol; symbol++)
        if (!add_symbol(g, rate, *symbol)) return false;
    language_statement statement = language_temporary(target.word, true);
    *(target.op == LANGUAGE_ARRAY ? &statement.array : &statement.param) = target.index;
    return language_end_statement(g->syntax, statement, 0);
}

/* Makes the rates read the stage of what this one integrates. */
static bool read_stage(const integrator *g, language_statement *rate)
{
    language_term own, stage;
    if (!find_state(g, rate, 'u', &own) || !find_state(g, rate, 's', &stage)) return false;
    if (stage.op == LANGUAGE_PARAM) rate->stage = stage.index;
    for (language_term *term = g->syntax->terms; term < g->syntax->terms + g->syntax->term_count;
         term++)
        if (term->op == own.op && term->index == own.index) term->index = stage.index;
    return true;
}

static bool add_dt(integrator *g, const language_item *dt)
{
    language_syntax *syntax = g->syntax;
    syntax->first_visible = syntax->statement_count;
    const bool ok =
        language_parse_item(syntax, dt) &&
        language_end_statement(syntax, language_temporary(language_item_word(dt), true), 0);
    syntax->first_visible = 0;
    if (!ok) return false;
    g->dt = (int32_t)syntax->statement_count - 1;
    const language_statement *statement = &syntax->statements[g->dt];
    const char *wrong =
        statement->per_cell.text ? statement->per_cell.text : statement->reduced.text;
    return !wrong ||
           language_fail_at(
               syntax, wrong,
               "'dt' may use only parameters and scalars; set a scalar in an earlier pass");
}

bool language_integrate(language_syntax *syntax, int method, int stage, const language_item *dt,
                        language_stages *stages)
{
    integrator g = {syntax, stages};
    const int32_t count = (int32_t)syntax->statement_count;
    bool has_rate = false;
    for (int32_t i = 0; i < count; i++) {
        has_rate |= syntax->statements[i].is_rate;
        if (stage && syntax->statements[i].is_rate && !read_stage(&g, &syntax->statements[i]))
            return false;
    }
    if (!has_rate)
        return language_fail(syntax->source, syntax->item->place,
                             "'integrate' needs a rate, such as du/dt = laplace(u);");
    if (!add_dt(&g, dt)) return false;
    const char *const *lines = schemes[method][stage];
    for (int32_t i = 0; i < count; i++)
        if (syntax->statements[i].is_rate &&
            (!add_line(&g, i, lines[0]) || (lines[1] && !add_line(&g, i, lines[1]))))
            return false;
    return true;
}
