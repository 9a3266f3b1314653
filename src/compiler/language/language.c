/* Reads the keys of a model's YAML. */
#include "compiler/language/language.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "compiler/language/boundary.h"
#include "compiler/language/lexer.h"
#include "compiler/language/program.h"
#include "compiler/language/starts.h"
#include "compiler/language/tables.h"
#include "core/boundary.h"

enum {
    NAME,
    DESCRIPTION,
    SIZE,
    TYPE,
    BOUNDARY,
    PARAMS,
    FIELDS,
    CONSTANTS,
    TEMPORARIES,
    UPDATE,
    FUSE,
    SUBNORMALS,
    SCALARS,
    STOP,
    SPACING,
    ORDER,
    TABLES,
    POINTS,
    PROBES,
    WEIGHTS,
    KEYS
};
static const char *const model_keys[KEYS + 1] = {
    "name",      "description", "size",   "type",   "boundary",   "params",  "fields",
    "constants", "temporaries", "update", "fuse",   "subnormals", "scalars", "stop",
    "spacing",   "order",       "tables", "points", "probes",     "weights"};

enum { ARRAY_INIT, ARRAY_FILE, ARRAY_BOUNDARY, ARRAY_AXIS, ARRAY_TYPE, ARRAY_KEYS };
static const char *const array_keys[ARRAY_KEYS + 1] = {"init", "file", "boundary", "axis", "type"};

typedef struct {
    const language_source *source;
    const char *folder;
    const language_overrides *overrides;
    core_model *model;
    const language_item *root, *values[KEYS], *inits[CORE_MAX_ARRAYS];
    const language_item *formulas[CORE_MAX_PARAMS]; /* NULL for a plain number */
    core_edge edges[CORE_MAX_AXES][2];
    bool has_stored_boundary; /* the boundary is the one that the snapshot was saved with */
} reader;

static bool need_scalar(const reader *r, const language_item *item, const char *what)
{
    return item->shape == LANGUAGE_SCALAR ||
           language_fail(r->source, item->place, "'%s' must be %s",
                         base_printable(item->key->text).text, what);
}

/* Leaves *choice alone if there is no item. */
static bool read_choice(const reader *r, const language_item *item, const char *what,
                        const char *const *names, int *choice)
{
    if (!item) return true;
    const language_word word = language_item_word(item);
    *choice = language_find_keyword(word, names);
    return *choice >= 0 ||
           language_fail(r->source, item->place, "unknown %s '%s'%s", what,
                         language_printable(word).text, language_choices(word, names).text);
}

/* The name is only a label, so the ASCII signs that would need escaping somewhere, and control
 * characters, are replaced rather than refused. */
static bool read_name(const reader *r, const language_item *item)
{
    const language_word name = language_item_word(item);
    char *to = r->model->name;
    for (size_t at = 0, count = 1; at < name.length; count++) {
        if (count == CORE_NAME_SIZE)
            return language_fail(r->source, item->place, "a name can have at most %d characters",
                                 CORE_NAME_SIZE - 1);
        uint32_t code = 0;
        const size_t length = base_decode_utf8(name.text + at, &code);
        const bool is_plain =
            code < 0x80 ? code && strchr(BASE_NAME_LETTERS "-+.,() ", (int)code) : code >= 0xA0;
        to = is_plain ? mempcpy(to, name.text + at, length) : mempcpy(to, "_", 1);
        at += BASE_MAX(length, 1);
    }
    return true;
}

static bool read_labels(const reader *r)
{
    const language_item *name = r->values[NAME], *description = r->values[DESCRIPTION];
    if (description && description->shape != LANGUAGE_NULL &&
        !need_scalar(r, description, "a line of text"))
        return false;
    if (name && name->shape != LANGUAGE_NULL)
        return need_scalar(r, name, "a word, such as heat") && read_name(r, name);
    snprintf(r->model->name, sizeof r->model->name, "model");
    return true;
}

static bool read_side(const reader *r, const language_item *item)
{
    language_number number;
    if (!language_parse_number(language_item_word(item), &number) || number.real < 1 ||
        number.real > (double)CORE_MAX_SIDE || number.real != floor(number.real))
        return language_fail(r->source, item->place,
                             "a side must be a whole number from 1 to %" PRId64
                             ", as in size: [256, 256]",
                             CORE_MAX_SIDE);
    r->model->size[r->model->axes++] = (int64_t)number.real;
    return true;
}

static bool read_sides(const reader *r, const language_item *size)
{
    if (size->shape != LANGUAGE_LIST) return read_side(r, size);
    if (size->count < 1 || size->count > CORE_MAX_AXES)
        return language_fail(r->source, size->place, "a size has one to three numbers, not %d",
                             size->count);
    for (const language_item *side = size->first; side; side = side->next)
        if (!read_side(r, side)) return false;
    return true;
}

static bool read_size(const reader *r)
{
    core_model *model = r->model;
    const language_item *size = r->values[SIZE];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) model->size[axis] = 1;
    if ((size && !read_sides(r, size)) ||
        !language_override_size(model, r->overrides->size, r->source->err))
        return false;
    if (!model->axes)
        return language_fail(r->source, r->root->place,
                             "the model needs a 'size', such as size: [256, 256], or params->size");
    return !size || !language_is_too_large(model) ||
           language_fail(r->source, size->place, LANGUAGE_TOO_LARGE);
}

static bool read_type(const reader *r)
{
    static const char *const names[] = {"float32", "float64", "int32", "uint8", NULL};
    static const core_type types[] = {CORE_FLOAT32, CORE_FLOAT64, CORE_INT32, CORE_UINT8};
    static const char *const stored_only[] = {"float16", "int8", "int16", "uint16", NULL};
    const language_item *item = r->values[TYPE];
    if (item && language_find_keyword(language_item_word(item), stored_only) >= 0)
        return language_fail(r->source, item->place,
                             "a model cannot compute in %s, but a field can be stored in it, as in "
                             "fields: {u: {type: %s}}",
                             item->text, item->text);
    int choice = 0;
    if (!read_choice(r, item, "type", names, &choice)) return false;
    r->model->type = types[choice];
    return true;
}

static bool read_array_type(const reader *r, const language_item *item, core_array_spec *array)
{
    static const char *const names[] = {"float16", "float32", "float64", "int8", "int16",
                                        "int32",   "uint8",   "uint16",  NULL};
    int choice;
    if (!read_choice(r, item, "type", names, &choice)) return false;
    core_type type = 0;
    while (strcmp(core_type_name(type), names[choice]) != 0) type++;
    if (type != r->model->type) array->own_type = type;
    return true;
}

static bool read_boundary(reader *r)
{
    const language_item *item = r->values[BOUNDARY];
    if (item && !language_read_boundary(r->source, r->model, item, false, r->edges)) return false;
    const language_overrides *overrides = r->overrides;
    core_edge stored[CORE_MAX_AXES][2];
    memcpy(stored, r->edges, sizeof stored);
    if (!language_override_boundary(r->model, overrides->boundary, r->edges, r->source->err) ||
        !language_override_boundary(r->model, overrides->stored_boundary, stored, r->source->err))
        return false;
    r->has_stored_boundary = overrides->is_stored;
    for (int side = 0; side < 2 * CORE_MAX_AXES; side++)
        r->has_stored_boundary &=
            core_edges_equal(stored[side / 2][side % 2], r->edges[side / 2][side % 2]);
    return true;
}

static bool add_param(reader *r, const language_item *key, core_param **param)
{
    core_model *model = r->model;
    if (model->param_count == CORE_MAX_PARAMS)
        return language_fail(r->source, key->place,
                             "a model can have at most %d parameters and scalars", CORE_MAX_PARAMS);
    *param = &model->params[model->param_count];
    (*param)->formula = CORE_NONE;
    if (!language_declare(r->source, r->model, key, (*param)->name)) return false;
    model->param_count++;
    return true;
}

/* Text with a name or an operator between values is a formula. Anything else was meant as a number,
 * and gets the message for one. */
static bool is_formula(language_word word)
{
    language_number number;
    return !language_parse_number(word, &number) &&
           (language_name_length(word.text) || strpbrk(word.text, "+-*/(?<>"));
}

/* A parameter whose type is CORE_BOOL takes that of its value. */
static bool read_value(reader *r, const language_item *item, core_param *param)
{
    if (!need_scalar(r, item, "a number")) return false;
    const language_word word = language_item_word(item);
    if (is_formula(word)) {
        r->formulas[param - r->model->params] = item;
        return true;
    }
    language_number number;
    if (param->type == CORE_BOOL)
        param->type =
            language_parse_number(word, &number) && number.is_whole ? CORE_INT32 : CORE_FLOAT32;
    return language_read_value(r->source, item->place, word, base_strf("'%s'", param->name).text,
                               param->type, &param->bits);
}

static bool read_param(reader *r, const language_item *item)
{
    core_param *param;
    if (!add_param(r, item->key, &param)) return false;
    param->type = core_is_real(r->model->type) ? r->model->type : CORE_BOOL;
    return read_value(r, item, param);
}

static bool read_scalar(reader *r, const language_item *item)
{
    enum { SCALAR_INIT, SCALAR_TYPE, SCALAR_KEYS };
    static const char *const keys[SCALAR_KEYS + 1] = {"init", "type"};
    const core_type types[] = {CORE_INT32, language_real_type(r->model)};
    const char *const names[] = {core_type_name(types[0]), core_type_name(types[1]), NULL};
    const language_item *values[SCALAR_KEYS] = {item->shape == LANGUAGE_NULL ? NULL : item};
    core_param *param;
    if (!add_param(r, item->key, &param) ||
        (item->shape == LANGUAGE_MAPPING && !language_take_keys(r->source, item, keys, values)))
        return false;
    const language_item *type = values[SCALAR_TYPE];
    const int choice = type ? language_find_keyword(language_item_word(type), names)
                            : core_is_real(r->model->type);
    if (choice < 0)
        return language_fail(r->source, type->place, "in a model of type %s, a scalar is %s or %s",
                             core_type_name(r->model->type), names[0], names[1]);
    param->is_scalar = true;
    param->type = types[choice];
    return !values[SCALAR_INIT] || read_value(r, values[SCALAR_INIT], param);
}

static bool read_file(const reader *r, const language_item *item, core_array_spec *array)
{
    if (!need_scalar(r, item, "the name of a .npy file or of a grid of numbers")) return false;
    if (!*item->text) return language_fail(r->source, item->place, "the file's name is empty");
    array->file = base_format("%s%s", *item->text == '/' ? "" : r->folder, item->text);
    array->origin = CORE_GIVEN;
    language_report(r->source, item->place, "%s", "");
    array->file_place = strdup(r->source->err->message);
    gridstep_error_clear(r->source->err);
    return (array->file && array->file_place) || base_out_of_memory(r->source->err);
}

static bool read_array_keys(reader *r, const language_item *item, int index)
{
    core_array_spec *array = &r->model->arrays[index];
    const language_item *values[ARRAY_KEYS];
    if (!language_take_keys(r->source, item, array_keys, values)) return false;
    const language_item *init = values[ARRAY_INIT], *file = values[ARRAY_FILE];
    const language_item *boundary = values[ARRAY_BOUNDARY], *axis = values[ARRAY_AXIS];
    if (init && file)
        return language_fail(r->source, file->key->place,
                             "'%s' can start from an 'init' or a 'file', not both", array->name);
    if (axis && index < r->model->field_count)
        return language_fail(r->source, axis->key->place,
                             "only a constant can have an 'axis'; a field fills the grid");
    r->inits[index] = init;
    return (!values[ARRAY_TYPE] || read_array_type(r, values[ARRAY_TYPE], array)) &&
           (!init || need_scalar(r, init, "an expression")) &&
           (!file || read_file(r, file, array)) &&
           (!axis || language_read_axis(r->source, r->model, axis, &array->axis)) &&
           (!boundary ||
            language_read_boundary(r->source, r->model, boundary, false, array->edges));
}

static bool read_array(reader *r, const language_item *item)
{
    core_model *model = r->model;
    if (model->array_count == CORE_MAX_ARRAYS)
        return language_fail(r->source, item->key->place,
                             "a model can have at most %d fields and constants", CORE_MAX_ARRAYS);
    core_array_spec *array = &model->arrays[model->array_count];
    if (!language_declare(r->source, r->model, item->key, array->name)) return false;
    const int index = model->array_count++;
    array->axis = array->next = CORE_NONE;
    array->init = core_code_integer(&model->code, core_compute_type(model), 0);
    if (model->code.failure) return base_out_of_memory(r->source->err);
    memcpy(array->edges, r->edges, sizeof r->edges);
    if (item->shape == LANGUAGE_LIST)
        return need_scalar(r, item, "an expression, or keys such as {init: \"1\"}");
    if (item->shape == LANGUAGE_SCALAR) r->inits[index] = item;
    return item->shape != LANGUAGE_MAPPING || read_array_keys(r, item, index);
}

static bool read_each(reader *r, int key, const char *example,
                      bool (*read_one)(reader *, const language_item *))
{
    const language_item *mapping = r->values[key];
    if (!mapping || mapping->shape == LANGUAGE_NULL) return true;
    if (mapping->shape != LANGUAGE_MAPPING)
        return language_fail(r->source, mapping->place, "'%s' must hold names and values, as in %s",
                             model_keys[key], example);
    for (const language_item *item = mapping->first; item; item = item->next)
        if (!read_one(r, item)) return false;
    return true;
}

static bool read_declarations(reader *r)
{
    const language_item *fields = r->values[FIELDS];
    r->model->field_count = fields ? fields->count : 0;
    if (!read_each(r, PARAMS, "{D: 0.1}", read_param) ||
        !read_each(r, SCALARS, "{time: 0}", read_scalar) ||
        !read_each(r, FIELDS, "{u: {init: \"1\"}}", read_array))
        return false;
    if (!r->model->field_count)
        return language_fail(r->source, (fields ? fields->key : r->root)->place,
                             "the model needs a field under 'fields', as in fields: {u: {}}");
    return read_each(r, CONSTANTS, "{gain: {init: \"1\"}}", read_array);
}

/* The parameters come first, then the spacing, which may use them, and then the scalars. */
static bool compile_numbers(const reader *r, language_unit *unit)
{
    const core_model *model = r->model;
    int i = 0;
    for (; i < model->param_count && !model->params[i].is_scalar; i++)
        if (r->formulas[i] && !language_compile_param(unit, i, r->formulas[i])) return false;
    if (!language_compile_spacing(unit, r->values[SPACING], r->values[ORDER], i)) return false;
    for (; i < model->param_count; i++)
        if (r->formulas[i] && !language_compile_param(unit, i, r->formulas[i])) return false;
    return true;
}

static bool compile_boundaries(language_unit *unit)
{
    for (int i = 0; i < unit->model->array_count; i++)
        if (!language_compile_boundary(unit, unit->model->arrays[i].edges)) return false;
    return language_compile_boundary(unit, unit->edges);
}

static bool read_code(const reader *r)
{
    static const char *const treatments[] = {"keep", "flush", NULL};
    const language_item *update = r->values[UPDATE];
    bool fuses = true;
    int flushes = 0;
    if (!language_read_truth(r->source, r->values[FUSE], &fuses) ||
        !read_choice(r, r->values[SUBNORMALS], "treatment of subnormal numbers", treatments,
                     &flushes))
        return false;
    language_unit unit = {.source = r->source,
                          .root = r->root,
                          .model = r->model,
                          .boundary_option = r->overrides->boundary,
                          .inits = r->inits,
                          .temporaries = r->values[TEMPORARIES],
                          .may_lack_boundaries = r->has_stored_boundary,
                          .fuses = fuses,
                          .probes = r->values[PROBES],
                          .samples_probes = r->overrides->samples_probes};
    r->model->flushes = flushes;
    memcpy(unit.edges, r->edges, sizeof r->edges);
    if (!compile_numbers(r, &unit) ||
        !language_read_tables(&unit, r->values[TABLES], LANGUAGE_TABLES, r->folder) ||
        !language_read_tables(&unit, r->values[POINTS], LANGUAGE_POINTS, r->folder) ||
        !language_read_tables(&unit, r->values[WEIGHTS], LANGUAGE_WEIGHTS, r->folder) ||
        !compile_boundaries(&unit) || !language_compile_inits(&unit, &(language_walls){0}))
        return false;
    if (!update)
        return language_fail(r->source, r->root->place,
                             "the model needs an 'update', such as update: \"%s' = %s + 1\"",
                             r->model->arrays[0].name, r->model->arrays[0].name);
    const language_source option = {"params->stop", .err = r->source->err};
    const language_item stop = {LANGUAGE_SCALAR, .text = r->overrides->stop};
    return language_compile_program(&unit, update, stop.text ? &option : r->source,
                                    stop.text ? &stop : r->values[STOP]);
}

static bool read_model(reader *r)
{
    if (r->root->shape != LANGUAGE_MAPPING)
        return language_fail(r->source, r->root->place,
                             "a model is YAML with keys such as 'size:', 'fields:' and 'update:'");
    return language_take_keys(r->source, r->root, model_keys, r->values) && read_labels(r) &&
           read_size(r) && read_type(r) && read_boundary(r) && read_declarations(r) &&
           read_code(r) && language_override_values(r->model, r->overrides, r->source->err);
}

bool language_read(base_input *in, const char *folder, const language_overrides *overrides,
                   core_model **out, gridstep_error *err)
{
    *out = NULL;
    language_source source = {0};
    language_document document = {0};
    reader r = {&source, folder, overrides, core_model_new()};
    if (!r.model) return base_out_of_memory(err);
    bool ok = language_load(in, &source, err);
    source.is_stored = overrides->is_stored;
    ok = ok && language_parse_yaml(&source, &document);
    r.root = document.root;
    ok = ok && read_model(&r) &&
         (core_model_keep_source(r.model, source.text, overrides->boundary) ||
          base_out_of_memory(err));
    language_document_free(&document);
    free(source.text);
    if (ok)
        *out = r.model;
    else
        core_model_free(r.model);
    return ok;
}

static bool is_key(const char *line)
{
    const bool is_quoted = *line == '"' || *line == '\'';
    const char *at = line + is_quoted;
    const size_t length = language_name_length(at);
    at += length;
    if (!length || (is_quoted && *at++ != *line)) return false;
    return *base_skip_blanks(at) == ':';
}

bool language_recognises(base_input *in)
{
    const size_t size = base_input_lookahead(in, BASE_INPUT_LOOKAHEAD);
    size_t at = base_input_starts_with(in, BASE_BYTE_ORDER_MARK) ? 3 : 0;
    while (at < size) {
        char start[128] = {0};
        size_t length = 0;
        for (; at < size && in->at[at] != '\n' && in->at[at] != '\r'; at++)
            if (length + 1 < sizeof start) start[length++] = (char)in->at[at];
        at++;
        const char *line = base_skip_blanks(start + (base_starts_with(start, "---") ? 3 : 0));
        if (*line && *line != '#' && !base_starts_with(line, "%YAML"))
            return *line == '{' || is_key(line);
    }
    return false;
}
