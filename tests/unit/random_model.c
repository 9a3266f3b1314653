#include "random_model.h"

#include "base/numbers.h"
#include "check.h"

typedef struct {
    const random_model_spec *spec;
    uint64_t *random;
    base_text *out;
    int axes;
    bool is_real;
    int reach;         /* the radius that reads may still use */
    bool wraps[3];     /* with `wraps_alike` */
    bool may_use_temp; /* which reads one cell away itself */
} author;

static int below(author *a, int limit)
{
    return (int)check_random(a->random, (uint32_t)limit);
}

#define ONE_OF(a, ...)                                                                             \
    (const char *const[]){                                                                         \
        __VA_ARGS__}[below(a, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static void write_offset(author *a, int reach)
{
    for (int axis = 0; axis < a->axes; axis++)
        base_text_add(a->out, "%c%d", axis ? ',' : '[', below(a, 2 * reach + 1) - reach);
    base_text_add(a->out, "]");
}

static void write_leaf(author *a)
{
    const int kind = below(a, a->spec->uses_all_features ? 10 : 6);
    if (kind == 0) {
        base_text_add(a->out, "%s",
                      a->is_real ? ONE_OF(a, "p", "0.3", "2") : ONE_OF(a, "p", "0", "-1", "33"));
    } else if (kind == 1 && a->may_use_temp) {
        base_text_add(a->out, "temp");
        write_offset(a, a->reach - 1);
    } else if (kind < 6) {
        base_text_add(a->out, "f%d", below(a, a->spec->fields));
        write_offset(a, a->reach);
    } else if (kind < 8) {
        base_text_add(a->out, "%s", ONE_OF(a, "whole", "line"));
        write_offset(a, a->reach);
    } else {
        base_text_add(a->out, "%s",
                      ONE_OF(a, "((nx - x) % 5)", "((y + 2*z) % 3)", "(t % 4)", "(random() < 0.4)",
                             "(fast_random() < 0.4)"));
    }
}

static void write_expression(author *a, int depth)
{
    if (depth == 0) {
        write_leaf(a);
        return;
    }
    const char *form =
        ONE_OF(a, "(@ + @)", "(@ - @)", "(@*@ + @)", "(@ < @ ? @ : -(@))", "max(@, @)");
    if (!a->is_real && below(a, 2))
        form = ONE_OF(a, "(@ / @)", "(@ % @)", "(@ << @)", "(@ >> @)", "(@ ^ @ | @ & @)",
                      "(!@ || @ == @)");
    else if (a->spec->uses_all_features && a->is_real && below(a, 2))
        form = ONE_OF(a, "(@ / (1 + abs(@)))", "sqrt(abs(@))", "floor(3*@)", "(@ % 0.7)", "sin(@)",
                      "tanh(@)", "exp(-abs(@))", "log(1 + abs(@))", "pow(2.5, cos(@))",
                      "(@ >= @ && @)");
    for (; *form; form++) {
        if (*form == '@')
            write_expression(a, depth - 1 - below(a, BASE_MIN(depth, 2)));
        else
            base_text_add(a->out, "%c", *form);
    }
}

/* `rare` is periodic for an array, and computed for a temporary. */
static void write_boundary(author *a, const char *rare)
{
    for (int axis = 0; axis < a->axes; axis++) {
        base_text_add(a->out, "%s%c: ", axis ? ", " : "boundary: {", "xyz"[axis]);
        const char *low =
            ONE_OF(a, "fixed", "fixed:1", "nearest", "reflect", "symmetric", "antisymmetric", rare);
        if (a->spec->wraps_alike && low == rare && *rare == 'p') low = "fixed";
        if (a->wraps[axis]) low = rare;
        if (low == rare)
            base_text_add(a->out, "%s", rare);
        else
            base_text_add(a->out, "[%s, %s]", low,
                          ONE_OF(a, "fixed:2", "nearest", "reflect", "symmetric", "antisymmetric"));
    }
    base_text_add(a->out, "}");
}

static void write_array(author *a, const char *name, const char *more)
{
    base_text_add(a->out, "  %s: {init: \"%s\"%s", name,
                  a->is_real ? "random() - 0.5" : "random()*300 - 20", more);
    if (!a->spec->is_periodic && !*more) {
        base_text_add(a->out, ", ");
        write_boundary(a, "periodic");
    }
    base_text_add(a->out, "}\n");
}

/* The far reads guarantee the radius, and make every cell's next value depend on its current
 * one. */
static void write_update(author *a, int field)
{
    const random_growth growth = a->spec->growth;
    base_text_add(a->out, "  f%d' = %s", field,
                  a->is_real && growth != RANDOM_OVERFLOWING ? "0.1*clamp(" : "(");
    write_expression(a, a->spec->uses_all_features ? 3 : 2);
    base_text_add(a->out, "%s", a->is_real && growth != RANDOM_OVERFLOWING ? ", -2, 2)" : ")");
    for (int i = 0; i < 2 * a->axes; i++) {
        base_text_add(a->out, " %c %s*f%d", "+-"[i % 2], a -> is_real ? "0.15" : "3",
                      (field + i) % a->spec->fields);
        for (int axis = 0; axis < a->axes; axis++)
            base_text_add(a->out, "%c%d", axis ? ',' : '[',
                          axis == i / 2 ? a->reach * (i % 2 * 2 - 1) : 0);
        base_text_add(a->out, "]");
    }
    if (a->may_use_temp && !a->spec->is_periodic) {
        base_text_add(a->out, " + %s*clamp(place", a->is_real ? "0.01" : "1");
        write_offset(a, a->reach);
        base_text_add(a->out, ", -9, 9)");
    }
    if (growth == RANDOM_OVERFLOWING) base_text_add(a->out, " + 30*f%d", field);
    if (growth == RANDOM_INFINITE_ONCE)
        base_text_add(a->out, " + 1/(x == nx - 2 && t == 13 ? 0 : 9)");
    if (growth == RANDOM_INFINITE_AT_PARAM)
        base_text_add(a->out, " + 1/(x == nx - 1 && y == 0 && t == p && p > 9 ? 0 : 9)");
    base_text_add(a->out, ";\n");
}

void random_model(const random_model_spec *spec, uint64_t *random, base_text *yaml)
{
    author a = {spec, random, yaml, .is_real = spec->type[0] == 'f',
                .reach = BASE_MIN(spec->radius, 1)};
    for (; a.axes < 3 && spec->size[a.axes]; a.axes++)
        base_text_add(yaml, a.axes ? ", %d" : "size: [%d", spec->size[a.axes]);
    base_text_add(yaml, "]\ntype: %s\nparams: {p: %s}\n", spec->type, a.is_real ? "0.7" : "5");
    if (spec->wraps_alike && !spec->is_periodic) {
        for (int axis = 0; axis < a.axes; axis++) a.wraps[axis] = !below(&a, 3);
        write_boundary(&a, "periodic");
        base_text_add(yaml, "\n");
    }
    base_text_add(yaml, "fields:\n");
    for (int i = 0; i < spec->fields; i++) write_array(&a, base_strf("f%d", i).text, "");
    if (spec->uses_all_features) {
        write_array(&a, "whole", ""); /* a field that never changes */
        base_text_add(yaml, "constants:\n");
        write_array(&a, "line", base_strf(", axis: %c", "xyz"[below(&a, a.axes)]).text);
    }
    for (int i = 0; !spec->is_periodic && i < 2; i++) {
        base_text_add(yaml, i ? "  place: {" : "temporaries:\n  temp: {");
        write_boundary(&a, "computed");
        base_text_add(yaml, "}\n");
    }
    /* `place` reads no neighbour, so only its boundary makes a kernel treat the sides specially. */
    base_text_add(yaml, "update: |\n  place = f0 + p;\n  temp = ");
    write_expression(&a, 1);
    base_text_add(yaml, ";\n");
    a.reach = spec->radius;
    a.may_use_temp = spec->radius > 0;
    for (int i = 0; i < spec->fields; i++) write_update(&a, i);
}
