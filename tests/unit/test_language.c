/* Models are compiled and their code is printed, so that each rule of typing and fusing is one
 * line here. A literal's suffix is its type: L for int64, f and d for the reals, none for int32. */
#include "base/numbers.h"
#include "base/text.h"
#include "check.h"
#include "compiler/language/language.h"

static bool try_read(const char *text, language_overrides overrides, core_model **model,
                     gridstep_error *err)
{
    base_input in = base_input_of_memory("m.yaml", text, strlen(text));
    return language_read(&in, "folder/", &overrides, model, err);
}

static core_model *read_with(const char *text, language_overrides overrides)
{
    core_model *model = NULL;
    check_ok(try_read(text, overrides, &model, &err));
    return model;
}

static core_model *read_text(const char *text)
{
    return read_with(text, (language_overrides){0});
}

static void refused_with(const char *text, language_overrides overrides, const char *part)
{
    core_model *model;
    check_fails(try_read(text, overrides, &model, &err), GRIDSTEP_INVALID, part);
    assert_null(model);
}

static void refused(const char *text, const char *part)
{
    refused_with(text, (language_overrides){0}, part);
}

static void print_leaf(base_text *out, const core_model *model, const core_node *node)
{
    static const char *const suffixes[] = {"?", "?", "", "L", "f", "d"};
    if (node->op == CORE_LITERAL)
        base_text_add(out, "%.10g%s", core_value_of(node->type, node->bits), suffixes[node->type]);
    if (node->op == CORE_PARAM) base_text_add(out, "%s", model->params[node->index].name);
    if (node->op == CORE_COORD) base_text_add(out, "%c", "xyz"[node->index]);
    if (node->op == CORE_SIZE) base_text_add(out, "n%c", "xyz"[node->index]);
    if (node->op == CORE_TIME) base_text_add(out, "t");
    if (node->op != CORE_READ) return;
    base_text_add(out, "%s", model->arrays[node->index].name);
    if (node->offset[0] || node->offset[1])
        base_text_add(out, "[%d,%d]", node->offset[0], node->offset[1]);
}

static void print(base_text *out, const core_model *model, core_ref ref)
{
    static const char *const names[] = {
        "random", "neg", "abs", "sqrt", "flush", "floor", "add", "sub", "mul", "div", "rem", "fma",
        "lt",     "le",  "eq",  "ne",   "not",   "and",   "or",  "xor", "shl", "shr", "if"};
    const core_node *node = &model->code.nodes[ref];
    if (!core_arity(node->op)) {
        print_leaf(out, model, node);
        return;
    }
    const bool converts = node->op >= CORE_CONVERT;
    base_text_add(out, "%s", converts ? core_type_name(node->type) : names[node->op - CORE_RANDOM]);
    if (node->op == CORE_RANDOM) base_text_add(out, "%x", (unsigned)node->index);
    for (int i = 0; i < core_arity(node->op); i++) {
        base_text_add(out, i ? " " : "(");
        print(out, model, node->args[i]);
    }
    base_text_add(out, ")");
}

static void check_code(const core_model *model, core_ref ref, const char *expected)
{
    base_text out = {0};
    print(&out, model, ref);
    assert_string_equal(out.data, expected);
    base_text_free(&out);
}

/* The update is on line 6, from column 3. `keys` come after it. */
static char *with_update(const char *update, const char *keys)
{
    return base_format("size: [10, 20]\nparams: {p: 2, q: 0.5}\nfields: {u: , a: , b: , c: }\n"
                       "constants: {gain: {axis: y}}\nupdate: |\n  %s\n%s\n",
                       update, keys);
}

typedef const char *const pair[2];

static void check_updates(const char *keys, pair *cases)
{
    for (; (*cases)[0]; cases++) {
        char *text = with_update((*cases)[0], keys);
        core_model *model = read_text(text);
        check_code(model, model->arrays[0].next, (*cases)[1]);
        core_model_free(model);
        free(text);
    }
}

static void refuse_updates(const char *keys, pair *cases)
{
    for (; (*cases)[0]; cases++) {
        char *text = with_update((*cases)[0], keys);
        refused(text, (*cases)[1]);
        free(text);
    }
}

static void products_fuse_as_documented(void **state)
{
    (void)state;
    static pair fused[] = {{"u' = a*b + c", "fma(a b c)"},
                           {"u' = c + (a*b)", "fma(a b c)"},
                           {"u' = c - a*b", "fma(neg(a) b c)"},
                           {"u' = a*b - c", "fma(a b neg(c))"},
                           {"u' = c - 4*u", "fma(-4f u c)"},
                           {"u' = c - 0*u", "fma(-0f u c)"},
                           {"u' = a*b - c*u", "fma(neg(c) u mul(a b))"},
                           {"u' = a*b*c + u", "fma(mul(a b) c u)"},
                           {"u' = -(a*b) + c", "add(neg(mul(a b)) c)"},
                           {"u' = a*b/c + u", "add(div(mul(a b) c) u)"},
                           {"m = a*b; u' = m + c", "add(mul(a b) c)"},
                           {"a' = a*b; u' = a' + c", "add(mul(a b) c)"},
                           {"u' = x*y + c", "add(float32(mul(x y)) c)"},
                           {"u' = x*a + 1", "fma(float32(x) a 1f)"},
                           {NULL}};
    check_updates("", fused);
    static pair plain[] = {{"u' = c - a*b", "sub(c mul(a b))"}, {NULL}};
    check_updates("fuse: false", plain);
    check_updates("type: int32", plain);
}

static void float_models_keep_integers_exact(void **state)
{
    (void)state;
    static pair cases[] = {
        {"u' = (x + t) % 2", "float32(rem(add(x t) 2L))"},
        {"u' = x/2", "div(float32(x) 2f)"},
        {"u' = x == nx - 1", "float32(eq(x sub(nx 1L)))"},
        {"u' = 20*nz + z", "20f"},
        {"u' = (x > 1) + y", "float32(add(int64(lt(1L x)) y))"},
        {"u' = (a >= 1) + y", "add(float32(le(1f a)) float32(y))"},
        {"k = -x; u' = k % 3", "float32(rem(neg(x) 3L))"},
        {"u' = abs(x)", "abs(float32(x))"},
        {"u' = a && !x ? 1 : -0.0", "if(and(ne(a 0f) not(ne(x 0L))) 1f -0f)"},
        {"u' = a ? b : c ? p : q", "if(ne(a 0f) b if(ne(c 0f) p q))"},
        {"u' = a - b - c % 2", "sub(sub(a b) rem(c 2f))"},
        {"u' = min(a, b)", "if(or(lt(b a) ne(b b)) b a)"},
        {"u' = clamp(a, 0, 1)", "if(lt(1f if(lt(a 0f) 0f a)) 1f if(lt(a 0f) 0f a))"},
        /* Just above a tie, which rounding to double first lands on. */
        {"u' = 1.00000005960464477539062500001", "1f"},
        {"pi = .5e1; x = x + 1; u' = pi / x", "div(5f float32(add(x 1L)))"},
        {"/* a; */ u' = a # b\n  + b;; // c", "add(a b)"},
        {NULL}};
    check_updates("", cases);
    static pair doubles[] = {{"u' = pi / x", "div(3.141592654d float64(x))"}, {NULL}};
    check_updates("type: float64", doubles);
}

static void integer_models_compute_in_int32(void **state)
{
    (void)state;
    static pair cases[] = {
        {"u' = a/2 + x", "add(div(a 2) int32(x))"},
        {"u' = x*y/p", "div(int32(mul(x y)) p)"},
        {"u' = a | b ^ c & ~u << 1 + p", "or(a xor(b and(c shl(not(u) add(1 p)))))"},
        {"u' = a >> 0x1f", "shr(a 31)"},
        {"u' = a*q + 1", "int32(fma(float32(a) q 1f))"},
        {"u' = sqrt(a) < 2", "int32(lt(sqrt(float32(a)) 2f))"},
        {"u' = abs(floor(a))", "if(lt(a 0) neg(a) a)"},
        {"u' = max(a, b)", "if(lt(a b) b a)"},
        {NULL}};
    check_updates("type: int32", cases);
    static pair bytes[] = {{"a' = a + 1; u' = a'/2", "div(and(add(a 1) 255) 2)"}, {NULL}};
    check_updates("type: uint8", bytes);
}

static void temporaries_move_with_their_offsets(void **state)
{
    (void)state;
    static pair cases[] = {
        {"m = a[1,0] + b; n = m[0,-1]; u' = n[+2,0]", "add(a[3,-1] b[2,-1])"},
        {"a' = b[0,1]; u' = a'[-1,0] + a", "add(b[-1,1] a)"},
        {"m = gain[16,0]; u' = m[16,1]", "gain[0,1]"},
        {"m = x; u' = m[-1,0]", "float32(if(lt(add(x -1L) 0L) add(add(x -1L) nx) add(x -1L)))"},
        {"m = x; u' = m[12,0]", "float32(if(le(nx add(x rem(12L nx))) sub(add(x rem(12L nx)) nx) "
                                "add(x rem(12L nx))))"},
        {"m = random(); u' = random() + m[0,1]", "add(random1(x y 0L) random0(x add(y 1L) 0L))"},
        {NULL}};
    check_updates("boundary: periodic, nearest", cases);
}

static void arrays_start_in_order(void **state)
{
    (void)state;
    core_model *model = read_text("\xEF\xBB\xBF---\r\nsize: 8\r\ntype: uint8\r\n"
                                  "fields:\r\n  u: k[1] + t\r\n  v: {init: x/2 < random()}\r\n"
                                  "  w: {file: w.npy}\r\n"
                                  "constants: {j: {file: /j.npy}, k: 9*random()}\r\n"
                                  "update: u' = v\r\n");
    assert_int_equal(model->field_count, 3);
    assert_int_equal(model->array_count, 5);
    check_code(model, model->arrays[0].init, "add(k[1,0] 0)");
    check_code(model, model->arrays[1].init, "int32(lt(div(float32(x) 2f) random20000(x 0L 0L)))");
    check_code(model, model->arrays[2].init, "0");
    check_code(model, model->arrays[4].init, "int32(mul(9f random820000(x 0L 0L)))");
    assert_int_equal(model->arrays[1].next, CORE_NONE);
    assert_string_equal(model->arrays[2].file, "folder/w.npy");
    assert_string_equal(model->arrays[3].file, "/j.npy");
    core_model_free(model);
}

static void check_edge(core_edge edge, core_edge_kind kind, double outside)
{
    assert_int_equal(edge.kind, kind);
    assert_int_equal(edge.outside, core_bits_of(CORE_FLOAT32, outside));
}

static const char walled[] = "size: [4, 5]\nboundary: {x: [fixed:-1.5, nearest], y: torus}\n"
                             "params: {speed: 1}\nupdate: heat' = v\nfields:\n  heat:\n"
                             "  v: &same {boundary: {y: [reflect, fixed: 2]}}\n  w: *same\n";

static void boundaries_are_per_array_axis_and_side(void **state)
{
    (void)state;
    core_model *model = read_text(walled);
    for (int i = 0; i < 3; i++) {
        check_edge(model->arrays[i].edges[0][0], CORE_EDGE_FIXED, -1.5);
        check_edge(model->arrays[i].edges[0][1], CORE_EDGE_NEAREST, 0);
        check_edge(model->arrays[i].edges[1][0], i ? CORE_EDGE_REFLECT : CORE_EDGE_PERIODIC, 0);
    }
    check_edge(model->arrays[2].edges[1][1], CORE_EDGE_FIXED, 2);
    core_model_free(model);
}

#define LIST(text) ((const char *const[]){text, NULL})

static void options_override_the_file(void **state)
{
    (void)state;
    typedef language_overrides options;
    core_model *model =
        read_with(walled, (options){{7}, "dead,fixed:3", LIST("speed=-2e-1"), LIST("v=v.npy")});
    assert_memory_equal(model->size, ((int64_t[]){7, 7, 1}), sizeof model->size);
    check_edge(model->arrays[1].edges[0][0], CORE_EDGE_FIXED, 0);
    check_edge(model->arrays[0].edges[1][1], CORE_EDGE_FIXED, 3);
    check_edge(model->arrays[1].edges[1][1], CORE_EDGE_FIXED, 2);
    assert_int_equal(model->params[0].bits, core_bits_of(CORE_FLOAT32, -0.2));
    assert_string_equal(model->arrays[1].file, "v.npy");
    core_model_free(model);

    model = read_with("{fields: {u: 1}, update: \"u' = u[0,0,1]\"}", (options){{2, 3, 4}});
    assert_int_equal(model->axes, 3);
    core_model_free(model);

    refused_with(walled, (options){{2, 3, 4}}, "params->size: the model has 2 axes, not 3");
    refused_with(walled, (options){{1 << 30}}, "params->size: a model can have at most 2^48 cells");
    refused_with(walled, (options){{UINT64_MAX}}, "params->size: a model's side can be at most");
    refused_with(walled, (options){.boundary = "relfect"},
                 "params->boundary: unknown boundary 'relfect'; did you mean 'reflect'?");
    refused_with(walled, (options){.boundary = "dead,dead,dead"},
                 "3 boundaries for a model with 2");
    refused_with(walled, (options){.set = LIST("sped=1")}, "'sped'; did you mean 'speed'?");
    refused_with(walled, (options){.set = LIST("k=1")}, "'k'; the model has speed");
    refused_with(walled, (options){.set = LIST("speed")}, "params->set: expected NAME=VALUE");
    refused_with(walled, (options){.set = LIST("speed=nan")}, "must be a number, not 'nan'");
    refused_with(walled, (options){.init = LIST("haet=a.npy")}, "did you mean 'heat'?");
    char *whole = with_update("u' = p", "type: int32");
    refused_with(whole, (options){.set = LIST("p=0.5")}, "'p' is int32, so it must be a whole");
    free(whole);
}

static void carets_point_into_every_kind_of_scalar(void **state)
{
    (void)state;
    static pair cases[] = {
        {"update: u' = u + oops",
         "m.yaml:3:18: unknown name 'oops'\nupdate: u' = u + oops\n                 ^"},
        {"update: u' = u\n   + oops", "m.yaml:4:6: "},
        {"update: 'u'' = u + oops'", "m.yaml:3:20: "},
        {"update: \"u' =\\n\\t\\x75 \\\n  + oops\"", "m.yaml:4:5: "},
        {"update: |- # u' = oops\n\n    u' = u; // \xC3\xA9\n    k =\toops",
         "m.yaml:6:9: unknown name 'oops'\n    k = oops\n        ^"},
        {"update: &name !!str >\r\n  u' = u\r\n  /* \xC3\xA9 */ + oops\r\n", "m.yaml:5:13: "},
        {"description: \xE2\x88\x87\xC2\xB2\nupdate: |\n  u' = (u\n", "m.yaml:5:10: expected ')'"},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        char *text = base_format("size: 8\nfields: {u: }\n%s", cases[i][0]);
        refused(text, cases[i][1]);
        free(text);
    }
}

static void mistakes_in_expressions_are_explained(void **state)
{
    (void)state;
    static pair cases[] = {
        {"u' = gian", ":6:8: unknown name 'gian'; did you mean 'gain'?"},
        {"lap = u; u' = Lap", "did you mean 'lap'?"},
        {"u' = sqr(u)", ":6:8: unknown function 'sqr'; did you mean 'sqrt'?"},
        {"u' = sqrt", "'sqrt' is a function"},
        {"u' = u(1,0)", ":6:9: 'u' is not a function; an offset goes in [ ]"},
        {"u' = min(u)", "min takes 2 arguments, not 1"},
        {"u' = u[1]", ":6:9: this offset has 1 axis, but the model has 2, as in u[1,0]"},
        {"u' = u[1,0,0,0]", "this offset has 4 axes"},
        {"u' = u[x+1,y]", ":6:10: expected an offset"},
        {"u' = u[0,-17]", ":6:12: an offset can be at most 16"},
        {"m = u[9,0]; u' = m[8,0]", ":6:20: this reads 'u' 17 cells away along x"},
        {"u' = p[1,0]", "'p' takes no offset"},
        {"u' = u^2", ":6:9: '^' works on bits, in integer models only; for a power, write pow"},
        {"u' = u**2", ":6:9: there is no '**'; write pow"},
        {"u' = 1.0f", "'1.0f' is not a number"},
        {"u' = 1e39", "1e39 is too large for float32"},
        {"u' = u\n  a' = a", ":6:9: expected ';' after this statement"},
        {"u' = (u = 1)", "to compare, write '=='"},
        {"u' += 1", "expected '=', not '+='"},
        {"u' = u /* ", "this comment has no */"},
        {"u' = u \xE2\x88\x92 1", ":6:10: expected an operator or ';', not this character"},
        {"float m = 1", "with nothing before the name"},
        {"u = 1", "write u' to set the next one"},
        {"p = 1", "'p' is a parameter"},
        {"gain' = 1", "'gain' is a constant"},
        {"uu' = 1", "unknown field 'uu'; did you mean 'u'?"},
        {"m = 1; m = 2", ":6:10: m is set twice"},
        {"u' = m; m = 1", "'m' is used before the line that sets it"},
        {"u' = u'", "u' can be read only after the line that sets it"},
        {NULL}};
    refuse_updates("", cases);
    static pair integers[] = {{"u' = u & q", ":6:10: '&' works on the bits of integers"}, {NULL}};
    refuse_updates("type: int32", integers);
}

static void mistakes_in_keys_are_explained(void **state)
{
    (void)state;
    static pair cases[] = {
        {"", "m.yaml:1:1: the model is empty"},
        {"[1]", "a model is YAML with keys"},
        {"feilds: {}", ":1:1: unknown key 'feilds'; did you mean 'fields'?"},
        {"size: 1\nsize: 2", ":2:1: 'size' is given twice"},
        {"size: 1\n---\nsize: 2", "second YAML document"},
        {"size: \xFF", ":1:7: a model must be UTF-8"},
        {"update: u' = x ? 1 : 0", "put an expression in quotes"},
        {"fields:\n\tu: 1", "spaces, not tabs"},
        {"size: &a [*a]", "no anchor '&a'"},
        {"fields: {u: }", "needs a 'size'"},
        {"size: [4, 0]", ":1:11: a side must be a whole number"},
        {"size: [1, 2, 3, 4]", "one to three numbers, not 4"},
        {"size: 4\ntype: float", "did you mean 'float32'?"},
        {"size: 4\ntype: double", "expected float32, float64, int32 or uint8"},
        {"size: 4\nboundary: {x: [periodic, fixed]}", ":2:15: an axis is periodic on both sides"},
        {"size: 4\nboundary: {y: fixed}", "a 1D model has no y axis"},
        {"size: 4\nboundary: nearest:1", "only a fixed boundary takes a value"},
        {"size: 4\ntype: uint8\nboundary: fixed:256", ":3:17: the value outside is uint8"},
        {"size: 4\nparams: {k: 1.2.3}", "'k' must be a number, not '1.2.3'"},
        {"size: 4\nparams: {k:1}", "YAML needs a blank after a ':'"},
        {"size: 4", "needs a field"},
        {"size: 4\nfields: [u]", "'fields' must hold names and values"},
        {"size: 4\nfields: {u: }", "needs an 'update'"},
        {"size: 4\nfields: {u: }\nfuse: ture", "did you mean 'true'?"},
        {"size: 4\nfields: {u: }\nparams: {u: 1}", "'u' is also the name of a parameter"},
        {"size: 4\nfields: {u: {axis: x}}", "only a constant can have an 'axis'"},
        {"size: 4\nfields: {u: {init: 1, file: a.npy}}", "not both"},
        {"size: 4\nfields: {u: {init: max(x, 1)}}", "an expression with a comma needs quotes"},
        {"size: 4\nfields: {u: start.npy}", "write {file: NAME.npy}"},
        {"size: 4\nfields: {u: v, v: 1}", ":2:13: 'v' has no value yet"},
        {"size: 4\nfields: {u: 1}\nconstants: {k: u}", "'u' has no value yet"},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) refused(cases[i][0], cases[i][1]);
}

/* `piece` may hold a % twice, for the number of the repeat and then for the one before. */
static char *repeated(const char *start, const char *piece, int count, const char *end)
{
    base_text text = {0};
    base_text_add(&text, "%s", start);
    for (int i = 1; i <= count; i++) {
        int number = i;
        for (const char *c = piece; *c; c++)
            if (*c == '%')
                base_text_add(&text, "%d", number--);
            else
                base_text_add(&text, "%c", *c);
    }
    base_text_add(&text, "%s", end);
    return text.data;
}

#define UPDATE "size: [9, 9]\nfields: {u: }\nupdate: |\n  "

static void long_chains_compile(void **state)
{
    (void)state;
    char *texts[] = {repeated(UPDATE "u' = u", " + u", 40000, ""),
                     repeated(UPDATE "m0 = u;", " m% = m% + 1;", 4000, " u' = m4000[1,0]"),
                     repeated(UPDATE "m0 = u;", " m% = m%[1,0];", 16, " u' = m16")};
    const size_t min_nodes[] = {40000, 8000, 17};
    for (size_t i = 0; i < BASE_COUNT(texts); i++) {
        core_model *model = read_text(texts[i]);
        assert_in_range(model->code.count, min_nodes[i], min_nodes[i] + 10);
        core_model_free(model);
        free(texts[i]);
    }
}

static void limits_are_stated(void **state)
{
    (void)state;
    const struct {
        const char *start, *piece;
        int count;
        const char *part;
    } cases[] = {
        {UPDATE "u' = ", "(", 100000, "nested more than 256 deep"},
        {UPDATE "u' = ", "-", 100000, "nested more than 256 deep"},
        {UPDATE "u' = ", "u?u:", 100000, "nested more than 256 deep"},
        {UPDATE "u' = u", "+u", 60000, "more than 50000 operations"},
        {UPDATE "u' = u", "+u", 110000, "more than 200000 names"},
        {UPDATE, "m% = 1;", 5000, "more than 4096 statements"},
        {UPDATE, "// padding", 110000, "at most 1 MiB"},
        {"size: ", "[", 100000, "nested more than 16 deep"},
        {"size: [", "1,", 20000, "more than 10000 keys and values"},
        {"size: 1\nfields:\n", "  u%:\n", 65, "at most 64 fields and constants"},
        {"size: 1\nparams:\n", "  p%: 1\n", 257, "at most 256 parameters"},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        char *text = repeated(cases[i].start, cases[i].piece, cases[i].count, "");
        refused(text, cases[i].part);
        free(text);
    }
}

/* A typo of one to three characters gives a model or a located message, and nothing else. */
static void typos_are_located(void **state)
{
    (void)state;
    static const char keys[] = " \n\t\\\"'#&*!|>:;,[]{}()-+/?.019exu\xC3";
    uint64_t seed = check_seed();
    for (int round = 0; round < 3000; round++) {
        char *text = round % 2 ? strdup(walled)
                               : with_update("m = u[1,0]*p; u' = x < 3 ? m[0,-1] : min(a, 1e-3)",
                                             "name: \"a\\tb\"");
        assert_non_null(text);
        for (int i = 0; i <= round % 3; i++)
            text[check_random(&seed, (uint32_t)strlen(text))] =
                keys[check_random(&seed, sizeof keys - 1)];
        core_model *model;
        gridstep_error err = {0};
        if (try_read(text, (language_overrides){0}, &model, &err))
            assert_true(model->field_count > 0);
        else
            check_error(&err, GRIDSTEP_INVALID, "^");
        core_model_free(model);
        free(text);
    }
}

static bool recognises(const char *text)
{
    base_input in = base_input_of_memory("-", text, strlen(text));
    const bool is_model = language_recognises(&in);
    assert_ptr_equal(in.at, text);
    return is_model;
}

static void models_are_told_from_patterns(void **state)
{
    (void)state;
    assert_true(recognises("size: 4"));
    assert_true(recognises("\xEF\xBB\xBF%YAML 1.1\r\n---\r\n\r\n# heat\r\n\"name\": a"));
    assert_true(recognises("--- {size: 4}"));
    assert_false(recognises(""));
    assert_false(recognises("#C note: a\nx = 3, y = 3, rule = B3/S23:T8,8\n3o!"));
    assert_false(recognises("bo$2bo$3o!"));
    assert_false(recognises("!Name: glider\n.O."));
    assert_false(recognises("\x93NUMPY"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_fuse_as_documented),
        cmocka_unit_test(float_models_keep_integers_exact),
        cmocka_unit_test(integer_models_compute_in_int32),
        cmocka_unit_test(temporaries_move_with_their_offsets),
        cmocka_unit_test(arrays_start_in_order),
        cmocka_unit_test(boundaries_are_per_array_axis_and_side),
        cmocka_unit_test(options_override_the_file),
        cmocka_unit_test(carets_point_into_every_kind_of_scalar),
        cmocka_unit_test(mistakes_in_expressions_are_explained),
        cmocka_unit_test(mistakes_in_keys_are_explained),
        cmocka_unit_test(long_chains_compile),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(typos_are_located),
        cmocka_unit_test(models_are_told_from_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
