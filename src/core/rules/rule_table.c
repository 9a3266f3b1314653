/* The @TABLE section of a .rule file: settings, variables, and lines that each stand for a
 * transition for every value of their bound variables and every symmetry. */
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/memory.h"
#include "core/rules/rule_file.h"
#include "core/rules/rule_transitions.h"

enum {
    MAX_TRANSITIONS = 1 << 19,
    MAX_TESTS = 1 << 20,
    MAX_WORK = 4 * MAX_TESTS,
    MAX_VARIABLES = 1 << 16,
    MAX_NAME_LENGTH = 127,
    MAX_FIELDS = 10,
    EVERY_SYMMETRY = CORE_MIRROR_X | CORE_MIRROR_Y | CORE_QUARTER_TURN
};

typedef struct {
    const char *name, *places; /* as in core_transitions */
    int ring;
    const char *symmetries;
} neighbourhood;

static const neighbourhood neighbourhoods[] = {
    {"Moore", "71530624", 8,
     "none, rotate4, rotate8, rotate4reflect, rotate8reflect, reflect_horizontal, permute"},
    {"vonNeumann", "0312", 4, "none, rotate4, rotate4reflect, reflect_horizontal, permute"},
    {"hexagonal", "5--20413", 6, "none, rotate2, rotate3, rotate6, rotate6reflect, permute"},
    {"oneDimensional", "-01-", 2, "none, reflect, permute"},
};

typedef struct {
    const char *name;
    int turns, mirrors; /* the images of a ring are each turn of each mirror image */
    /* the symmetries that it implies on the Moore and von Neumann neighbourhoods */
    unsigned proves;
} symmetry;

static const symmetry symmetries[] = {
    {"permute", 1, 1, EVERY_SYMMETRY},
    {"none", 1, 1, 0},
    {"reflect", 2, 1, 0},
    {"reflect_horizontal", 1, 2, CORE_MIRROR_X},
    {"rotate2", 2, 1, 0},
    {"rotate3", 3, 1, 0},
    {"rotate4", 4, 1, CORE_QUARTER_TURN},
    {"rotate6", 6, 1, 0},
    {"rotate8", 8, 1, CORE_QUARTER_TURN},
    {"rotate4reflect", 4, 2, EVERY_SYMMETRY},
    {"rotate6reflect", 6, 2, 0},
    {"rotate8reflect", 8, 2, EVERY_SYMMETRY},
};
static const symmetry *const permute = &symmetries[0];

/* What a field or a variable stands for. The order matters if it is bound. */
typedef struct {
    core_state_set set;
    uint8_t states[CORE_MAX_STATES];
    uint32_t count;
} values;

typedef struct {
    const neighbourhood *shape;
    const symmetry *symmetry;
    core_transitions all;
    uint32_t singles[CORE_MAX_STATES]; /* the set of each state alone */
    core_pool names;                   /* of the variables, and of all else that was looked up */
    core_words meanings;               /* for each name, its index in `variables` plus one, or 0 */
    values *variables;
    size_t variable_count, variable_capacity;
    bool has_begun; /* a variable or a transition has been read */
    double expanded;
} table;

static bool lists_name(const char *list, const char *name)
{
    for (const char *at = list; (at = strstr(at, name)); at++)
        if (at[strlen(name)] == ',' || !at[strlen(name)]) return true;
    return false;
}

static bool begin(table *t, gridstep_error *err)
{
    if (t->has_begun) return true;
    if (!t->all.states || !t->shape || !t->symmetry)
        return base_invalid(err, "a table starts with n_states:, neighborhood: and symmetries:");
    if (!lists_name(t->shape->symmetries, t->symmetry->name))
        return base_invalid(err, "the symmetries of the %s neighborhood are %s; not %s",
                            t->shape->name, t->shape->symmetries, t->symmetry->name);
    t->all.places = t->shape->places;
    for (uint32_t state = 0; state < (uint32_t)t->all.states; state++) {
        core_state_set set = {{0}};
        core_state_set_add(&set, state);
        t->singles[state] = core_transitions_set(&t->all, &set);
    }
    t->has_begun = true;
    return true;
}

static bool read_shape(table *t, const char *name, gridstep_error *err)
{
    for (t->shape = neighbourhoods; t->shape < neighbourhoods + BASE_COUNT(neighbourhoods);
         t->shape++)
        if (base_strcasecmp(name, t->shape->name) == 0) return true;
    return base_invalid(err, "neighborhood '%s' is not %s", base_printable(name).text,
                        "Moore, vonNeumann, hexagonal or oneDimensional");
}

static bool read_symmetry(table *t, const char *name, gridstep_error *err)
{
    for (t->symmetry = symmetries; t->symmetry < symmetries + BASE_COUNT(symmetries); t->symmetry++)
        if (base_strcasecmp(name, t->symmetry->name) == 0) return true;
    return base_invalid(err, "symmetries '%s' is not one of %s", base_printable(name).text,
                        (t->shape ? t->shape : neighbourhoods)->symmetries);
}

/* Where the name's entry in `meanings` is, until the next call. NULL on failure. */
static uint32_t *meaning_of(table *t, const char *name, gridstep_error *err)
{
    uint32_t words[(MAX_NAME_LENGTH + 1) / 4] = {0};
    const size_t length = strlen(name);
    if (length > MAX_NAME_LENGTH) {
        base_set_error(err, GRIDSTEP_INVALID, "a name is limited to %d characters",
                       MAX_NAME_LENGTH);
        return NULL;
    }
    memcpy(words, name, length + 1);
    const uint32_t number = core_pool_add(&t->names, words, length / 4 + 1);
    if (number == t->meanings.count) core_words_add(&t->meanings, 0);
    if (!t->names.failed && !t->meanings.failed) return &t->meanings.words[number];
    base_set_error(err, GRIDSTEP_NO_MEMORY, "out of memory");
    return NULL;
}

/* A variable, or else a state. */
typedef struct {
    const char *name;
    const values *variable;
    uint32_t state;
} field;

static bool read_field(table *t, const char *text, field *out, gridstep_error *err)
{
    const uint32_t *meaning = meaning_of(t, text, err);
    if (!meaning) return false;
    *out = (field){text, .variable = *meaning ? &t->variables[*meaning - 1] : NULL};
    if (out->variable) return true;
    if (text[strspn(text, "0123456789")])
        return base_invalid(err, "'%s' is neither a state nor a variable declared above",
                            base_printable(text).text);
    uint64_t state;
    if (!base_scan_unsigned(&(const char *){text}, (uint64_t)t->all.states - 1, &state))
        return base_invalid(err, "state %s is not below n_states, which is %d",
                            base_printable(text).text, t->all.states);
    out->state = (uint32_t)state;
    return true;
}

static void add_value(values *list, uint32_t state)
{
    if (core_state_set_has(list->set.words, state)) return;
    core_state_set_add(&list->set, state);
    list->states[list->count++] = (uint8_t)state;
}

static bool adds_nothing(const values *list, const values *more)
{
    for (int word = 0; word < CORE_SET_WORDS; word++)
        if (more->set.words[word] & ~list->set.words[word]) return false;
    return true;
}

static bool read_variable(table *t, char *text, gridstep_error *err)
{
    static const char marks[] = " \t={,}";
    char *rest;
    const char *name = strtok_r(text, marks, &rest);
    values list = {0};
    for (const char *item; name && (item = strtok_r(NULL, marks, &rest));) {
        field f;
        if (!read_field(t, item, &f, err)) return false;
        if (!f.variable) add_value(&list, f.state);
        if (!f.variable || adds_nothing(&list, f.variable)) continue;
        for (uint32_t i = 0; i < f.variable->count; i++) add_value(&list, f.variable->states[i]);
    }
    if (!list.count) return base_invalid(err, "a variable is written var a = {0,1,2}");
    if (t->variable_count == MAX_VARIABLES)
        return base_invalid(err, "a table is limited to %d variables", MAX_VARIABLES);
    uint32_t *meaning = meaning_of(t, name, err);
    if (!meaning) return false;
    values *grown =
        base_grow(t->variables, &t->variable_capacity, t->variable_count + 1, sizeof *grown);
    if (!grown) return base_out_of_memory(err);
    t->variables = grown;
    t->variables[t->variable_count++] = list;
    *meaning = (uint32_t)t->variable_count;
    return true;
}

/* The middle cell, the ring, and the next state. */
typedef struct {
    field fields[MAX_FIELDS];
    int count;
    field bound[MAX_FIELDS]; /* by name */
    int bound_count;
} table_line;

/* A line without separators has a character a field. */
static bool split_fields(table *t, char *text, table_line *line, gridstep_error *err)
{
    static const char digits[][2] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    static const char marks[] = " \t,";
    const char *items[MAX_FIELDS];
    size_t count = 0;
    if (strpbrk(text, "{}"))
        return base_invalid(err, "a set cannot be written in a transition: declare it with var");
    if (t->all.states <= 10 && !text[strspn(text, "0123456789")]) {
        for (; text[count]; count++) items[count % MAX_FIELDS] = digits[text[count] - '0'];
    } else {
        char *rest;
        for (char *item = strtok_r(text, marks, &rest); item; item = strtok_r(NULL, marks, &rest))
            items[count++ % MAX_FIELDS] = item;
    }
    line->count = t->shape->ring + 2;
    if (count != (size_t)line->count)
        return base_invalid(err, "a %s transition has %d fields, but this has %zu", t->shape->name,
                            line->count, count);
    for (size_t i = 0; i < count; i++)
        if (!read_field(t, items[i], &line->fields[i], err)) return false;
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const field *)a)->name, ((const field *)b)->name);
}

static bool find_bound(table_line *line, gridstep_error *err)
{
    for (int i = 0; i < line->count; i++) {
        const field f = line->fields[i];
        int earlier = 0;
        for (int j = 0; f.variable && j < i; j++) earlier += line->fields[j].variable == f.variable;
        const bool is_next = i == line->count - 1;
        if (f.variable && is_next && !earlier && f.variable->count > 1)
            return base_invalid(err, "the next state is '%s', which is not among the inputs",
                                base_printable(f.name).text);
        if (earlier == 1 || (f.variable && is_next && !earlier))
            line->bound[line->bound_count++] = f;
    }
    qsort(line->bound, (size_t)line->bound_count, sizeof *line->bound, compare_names);
    return true;
}

static void add_images(table *t, const uint32_t *sets, uint32_t next)
{
    const int ring = t->shape->ring;
    core_transition image = {sets[0], .next = next, .is_unordered = t->symmetry == permute};
    for (int mirror = 0; mirror < t->symmetry->mirrors; mirror++) {
        for (int turn = 0; turn < ring; turn += ring / t->symmetry->turns) {
            for (int i = 0; i < ring; i++)
                image.ring[i] = sets[1 + (turn + (mirror ? ring - i : i)) % ring];
            core_transitions_add(&t->all, &image);
        }
    }
}

/* Takes the bound variables' values from the digits of `choice`, the first name's being lowest. */
static void add_choice(table *t, const table_line *line, uint32_t choice, uint32_t *sets)
{
    uint32_t next = line->fields[line->count - 1].state;
    for (int b = 0; b < line->bound_count; b++) {
        const values *variable = line->bound[b].variable;
        const uint32_t state = variable->states[choice % variable->count];
        choice /= variable->count;
        for (int i = 0; i < line->count; i++)
            if (line->fields[i].variable == variable) sets[i] = t->singles[state];
        if (line->fields[line->count - 1].variable == variable) next = state;
    }
    add_images(t, sets, next);
}

static bool read_transition(table *t, char *text, gridstep_error *err)
{
    table_line line = {0};
    if (!split_fields(t, text, &line, err) || !find_bound(&line, err)) return false;
    double choices = 1;
    for (int b = 0; b < line.bound_count; b++) choices *= line.bound[b].variable->count;
    t->expanded += choices * t->symmetry->turns * t->symmetry->mirrors;
    if (t->expanded > MAX_TRANSITIONS)
        return base_invalid(err,
                            "with its bound variables and symmetries written out, the table would "
                            "need %.0f transitions (%s) by this line; the limit is %d",
                            t->expanded, base_bytes(t->expanded * sizeof(core_transition)).text,
                            MAX_TRANSITIONS);
    uint32_t sets[MAX_FIELDS] = {0};
    for (int i = 0; i < line.count; i++) {
        const field f = line.fields[i];
        sets[i] =
            f.variable ? core_transitions_set(&t->all, &f.variable->set) : t->singles[f.state];
    }
    for (uint32_t choice = 0; choice < choices; choice++) {
        add_choice(t, &line, choice, sets);
        if (t->all.work > MAX_WORK || t->all.tests.count > MAX_TESTS)
            return base_invalid(err,
                                "by this line the table has %.0f transitions, which would need "
                                "more than the limit of %d tests of a neighbour",
                                t->expanded, MAX_TESTS);
    }
    return true;
}

static bool read_line(table *t, char *line, gridstep_error *err)
{
    const char *states = core_lines_setting(line, "n_states");
    const char *images = core_lines_setting(line, "symmetries");
    const char *shape = core_lines_setting(line, "neighborhood");
    if (!shape) shape = core_lines_setting(line, "neighbourhood");
    if ((states || images || shape) && t->has_begun)
        return base_invalid(err, "a table's settings come before its variables and transitions");
    if (states) return core_lines_states(states, &t->all.states, err);
    if (images) return read_symmetry(t, images, err);
    if (shape) return read_shape(t, shape, err);
    if (!begin(t, err)) return false;
    const bool is_variable = base_strncasecmp(line, "var", 3) == 0 && strspn(line + 3, " \t");
    return is_variable ? read_variable(t, line + 3, err) : read_transition(t, line, err);
}

static bool compile(table *t, core_rule *rule, gridstep_error *err)
{
    core_diagram diagram = {0};
    const unsigned proved = strchr(t->shape->places, '-') ? 0 : t->symmetry->proves;
    uint32_t root;
    const bool ok = core_transitions_compile(&t->all, &diagram, &root, err) &&
                    core_rule_set_diagram(rule, &diagram, root, proved, err);
    core_pool_free(&diagram.nodes);
    return ok;
}

bool core_read_table(core_lines *lines, core_rule *rule, gridstep_error *err)
{
    const size_t heading = lines->number;
    table t = {0};
    bool ok = true;
    for (char *line; ok && (line = core_lines_next(lines));) ok = read_line(&t, line, err);
    if (ok && !(begin(&t, err) && compile(&t, rule, err))) {
        lines->number = heading;
        ok = false;
    }
    core_transitions_free(&t.all);
    core_pool_free(&t.names);
    free(t.meanings.words);
    free(t.variables);
    return ok;
}
