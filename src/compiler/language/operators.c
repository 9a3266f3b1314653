#include "compiler/language/operators.h"

enum { DDX, D2DX = 3, LAPLACE = 6, GRID_SUM, GRID_MIN, GRID_MAX, GRID_MEAN };
const char *const language_operator_names[] = {"ddx",      "ddy",      "ddz",       "d2dx",
                                               "d2dy",     "d2dz",     "laplace",   "grid_sum",
                                               "grid_min", "grid_max", "grid_mean", NULL};

/* ---- Central differences ---- */

typedef struct {
    language_syntax *syntax;
    language_word name;
    language_term operand;
    int degree; /* 1 or 2 */
} derivative;

/* The weight of the cells k away, in a difference that reaches m away (Fornberg, 1988). */
static double weight_of(int degree, int m, int k)
{
    double ratio = k % 2 ? 1 : -1, divisor = degree == 1 ? k : k * k / 2.0;
    for (int i = 0; i < k; i++) {
        ratio *= m - i;
        divisor *= m + 1 + i;
    }
    return ratio / divisor;
}

static bool add_read(const derivative *d, int axis, int distance)
{
    language_term read = d->operand;
    read.offset[axis] += distance;
    return language_add_term(d->syntax, read);
}

static bool multiply_by(const derivative *d, double weight)
{
    return weight == 1 || (language_add_real(d->syntax, weight, d->name) &&
                           language_add_op(d->syntax, LANGUAGE_MUL, d->name));
}

/* The sum of the cells k away along some axes, or their difference along one. */
static bool add_pairs(const derivative *d, int first_axis, int end_axis, int k)
{
    const language_op op = d->degree == 1 ? LANGUAGE_SUB : LANGUAGE_ADD;
    for (int axis = first_axis; axis < end_axis; axis++)
        if (!add_read(d, axis, k) || !add_read(d, axis, -k) ||
            !language_add_op(d->syntax, op, d->name) ||
            (axis > first_axis && !language_add_op(d->syntax, LANGUAGE_ADD, d->name)))
            return false;
    return true;
}

/* The sum of the derivatives along some axes that have one spacing. The small weights come first.
 */
static bool add_difference(const derivative *d, int first_axis, int end_axis)
{
    const language_unit *unit = d->syntax->unit;
    const int reach = unit->order / 2;
    double centre = 0;
    for (int k = reach; k; k--) {
        const double weight = weight_of(d->degree, reach, k);
        centre -= 2 * weight * (end_axis - first_axis);
        if (!add_pairs(d, first_axis, end_axis, k) || !multiply_by(d, weight) ||
            (k < reach && !language_add_op(d->syntax, LANGUAGE_ADD, d->name)))
            return false;
    }
    if (d->degree == 2 && !(add_read(d, 0, 0) && multiply_by(d, centre) &&
                            language_add_op(d->syntax, LANGUAGE_ADD, d->name)))
        return false;
    const language_term scale = {LANGUAGE_PARAM, d->name,
                                 unit->spacing[first_axis].powers[d->degree]};
    return !unit->has_spacing || (language_add_term(d->syntax, scale) &&
                                  language_add_op(d->syntax, LANGUAGE_MUL, d->name));
}

static bool add_laplacian(const derivative *d)
{
    const language_unit *unit = d->syntax->unit;
    const int axes = unit->model->axes;
    if (*unit->spacing[0].powers == *unit->spacing[axes - 1].powers)
        return add_difference(d, 0, axes);
    for (int axis = 0; axis < axes; axis++)
        if (!add_difference(d, axis, axis + 1) ||
            (axis && !language_add_op(d->syntax, LANGUAGE_ADD, d->name)))
            return false;
    return true;
}

static bool differentiate(language_syntax *syntax, language_word name, int which, size_t first)
{
    const core_model *model = syntax->unit->model;
    const int axis = which % D2DX;
    if (!core_is_real(model->type))
        return language_fail_at(syntax, name.text, "%s needs a model of type float32 or float64",
                                language_operator_names[which]);
    if (axis >= model->axes)
        return language_fail_at(syntax, name.text, "the model has no %c axis", "xyz"[axis]);
    derivative d = {syntax, name, .degree = which < D2DX ? 1 : 2};
    return language_take_operand(syntax, first, name, &d.operand) &&
           (which == LAPLACE ? add_laplacian(&d) : add_difference(&d, axis, axis + 1));
}

/* ---- Reductions ---- */

static bool divide_by_cells(language_syntax *syntax, language_word name)
{
    /* The factor makes the division real in an integer model too. */
    bool ok = language_add_real(syntax, 1, name) && language_add_op(syntax, LANGUAGE_MUL, name);
    for (int axis = 0; ok && axis < CORE_MAX_AXES; axis++)
        ok = language_add_term(syntax, (language_term){LANGUAGE_SIZE, name, axis}) &&
             (!axis || language_add_op(syntax, LANGUAGE_MUL, name));
    return ok && language_add_op(syntax, LANGUAGE_DIV, name);
}

static bool reduce(language_syntax *syntax, language_word name, int which, size_t first)
{
    if (syntax->kind == LANGUAGE_OUTSIDE)
        return language_fail_at(
            syntax, name.text,
            "%s cannot be used in a boundary; set a scalar with it in the update",
            language_operator_names[which]);
    if (language_is_before_start(syntax))
        return language_fail_at(syntax, name.text,
                                "%s can be used only in a step; set a scalar with it in the update",
                                language_operator_names[which]);
    if (syntax->kind == LANGUAGE_AT_POINTS)
        return language_fail_at(
            syntax, name.text,
            "%s cannot be used at points; set a scalar with it in an earlier pass",
            language_operator_names[which]);
    int count = 0;
    for (size_t i = 0; i < syntax->statement_count; i++)
        count += syntax->statements[i].store != CORE_TO_SCALAR;
    if (count == CORE_MAX_REDUCTIONS)
        return language_fail_at(syntax, name.text, "a pass can have at most %d reductions",
                                CORE_MAX_REDUCTIONS);
    language_statement statement = language_temporary(name, true);
    statement.store = which == GRID_MIN   ? CORE_TO_MIN
                      : which == GRID_MAX ? CORE_TO_MAX
                                          : CORE_TO_SUM;
    return language_add_hidden(syntax->unit, language_place_of(syntax, name.text), CORE_INT64,
                               &statement.param) &&
           language_end_statement(syntax, statement, first) &&
           language_add_term(syntax, (language_term){LANGUAGE_PARAM, name, statement.param}) &&
           (which != GRID_MEAN || divide_by_cells(syntax, name));
}

bool language_apply_operator(language_syntax *syntax, language_word name, size_t first)
{
    const int which = language_find(name, language_operator_names);
    return (which < GRID_SUM ? differentiate : reduce)(syntax, name, which, first);
}
