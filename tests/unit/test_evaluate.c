/* The reference for models, against values worked out by hand. */
#include <math.h>

#include "backends/backend.h"
#include "backends/reference/arrays.h"
#include "backends/reference/evaluate.h"
#include "base/numbers.h"
#include "check.h"

static core_ref add_literal(core_code *code, core_type type, core_bits bits)
{
    return core_code_add(code, (core_node){CORE_LITERAL, type, .bits = bits});
}

/* One operation, from literals of the type `from` to the type `to`. */
static core_bits operate(core_op op, core_type from, core_type to, core_bits a, core_bits b,
                         core_bits c)
{
    static core_model model;
    core_code *code = &model.code;
    const core_bits arguments[] = {a, b, c};
    core_node node = {op, to};
    for (int i = 0; i < 3 && i < core_arity(op); i++)
        node.args[i] = add_literal(code, from, arguments[i]);
    const core_ref root = core_code_add(code, node);
    reference_evaluator evaluator;
    check_ok(reference_evaluator_make(&evaluator, code, &root, 1, &err));
    reference_evaluate(&evaluator, &(reference_state){&model}, (int64_t[]){0, 0, 0}, 1);
    const core_bits result = evaluator.values[root][0];
    reference_evaluator_free(&evaluator);
    core_code_free(code);
    return result;
}

static core_bits integer_bits(core_type type, int64_t value)
{
    return type == CORE_INT32 ? (uint32_t)value : (uint64_t)value;
}

static void check_integers(core_type type, int64_t width, int64_t lowest, int64_t highest)
{
    const struct {
        int64_t op, a, b, expected;
    } cases[] = {
        {CORE_ADD, highest, 1, lowest},
        {CORE_SUB, lowest, 1, highest},
        {CORE_MUL, highest, 2, -2},
        {CORE_NEG, lowest, 0, lowest},
        {CORE_DIV, -7, 2, -3},
        {CORE_DIV, 7, -1, -7},
        {CORE_DIV, 7, 0, 0},
        {CORE_DIV, lowest, -1, lowest},
        {CORE_REM, -7, 2, -1},
        {CORE_REM, 7, -2, 1},
        {CORE_REM, -7, 0, -7},
        {CORE_REM, lowest, -1, 0},
        {CORE_NOT, 5, 0, -6},
        {CORE_AND, -4, 7, 4},
        {CORE_OR, -4, 1, -3},
        {CORE_XOR, -1, 2, -3},
        {CORE_SHIFT_LEFT, 3, width - 1, lowest},
        {CORE_SHIFT_LEFT, 1, width, 0},
        {CORE_SHIFT_LEFT, 1, -1, 0},
        {CORE_SHIFT_LEFT, 1, lowest, 0},
        {CORE_SHIFT_RIGHT, -7, 1, -4},
        {CORE_SHIFT_RIGHT, highest, width - 2, 1},
        {CORE_SHIFT_RIGHT, highest, width, 0},
        {CORE_SHIFT_RIGHT, -7, width, -1},
        {CORE_SHIFT_RIGHT, -7, -1, -1},
        {CORE_SHIFT_RIGHT, 7, -1, 0},
        {CORE_LESS, -1, 0, 1},
        {CORE_LESS, 3, 3, 0},
        {CORE_LESS_EQUAL, 3, 3, 1},
        {CORE_LESS_EQUAL, highest, lowest, 0},
        {CORE_EQUAL, highest, highest - 1, 0},
        {CORE_NOT_EQUAL, highest, highest - 1, 1},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const core_op op = (core_op)cases[i].op;
        const core_type to = op >= CORE_LESS && op <= CORE_NOT_EQUAL ? CORE_BOOL : type;
        const core_bits got = operate(op, type, to, integer_bits(type, cases[i].a),
                                      integer_bits(type, cases[i].b), 0);
        if (got != integer_bits(type, cases[i].expected))
            check_fail("%s, case %zu: got %g", core_type_name(type), i, core_value_of(type, got));
    }
}

static void integers_have_no_undefined_cases(void **state)
{
    (void)state;
    check_integers(CORE_INT32, 32, INT32_MIN, INT32_MAX);
    check_integers(CORE_INT64, 64, INT64_MIN, INT64_MAX);
    assert_int_equal(operate(CORE_NOT, CORE_BOOL, CORE_BOOL, 0, 0, 0), 1);
    assert_int_equal(operate(CORE_NOT, CORE_BOOL, CORE_BOOL, 1, 0, 0), 0);
}

static void check_reals(core_type type, double ulp)
{
    const struct {
        core_op op;
        double a, b, c, expected;
    } cases[] = {
        {CORE_NEG, 0, 0, 0, -0.0},
        {CORE_ABS, -0.0, 0, 0, 0},
        {CORE_SQRT, 2.25, 0, 0, 1.5},
        {CORE_FLOOR, -0.5, 0, 0, -1},
        {CORE_ADD, 1, ulp / 2, 0, 1},
        {CORE_SUB, 1, -3 * ulp / 2, 0, 1 + 2 * ulp},
        {CORE_MUL, 1 + ulp, 1 - ulp, 0, 1},
        {CORE_FMA, 1 + ulp, 1 - ulp, -1, -ulp * ulp},
        /* Just short of a tie, so rounding twice would give the wrong result. */
        {CORE_FMA, 1 + ulp, (1 - ulp) * ulp / 2, 1 + ulp, 1 + ulp},
        {CORE_DIV, 1, -0.0, 0, -INFINITY},
        {CORE_REM, -5.5, 2, 0, -1.5},
        {CORE_LESS, -0.0, 0, 0, 0},
        {CORE_LESS_EQUAL, NAN, 1, 0, 0},
        {CORE_EQUAL, -0.0, 0, 0, 1},
        {CORE_NOT_EQUAL, NAN, NAN, 0, 1},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const core_type to = cases[i].op >= CORE_LESS ? CORE_BOOL : type;
        const core_bits got =
            operate(cases[i].op, type, to, core_bits_of(type, cases[i].a),
                    core_bits_of(type, cases[i].b), core_bits_of(type, cases[i].c));
        if (got != core_bits_of(to, cases[i].expected))
            check_fail("%s, case %zu: got %a", core_type_name(type), i, core_value_of(to, got));
    }
}

static void reals_round_once(void **state)
{
    (void)state;
    check_reals(CORE_FLOAT32, 0x1p-23);
    check_reals(CORE_FLOAT64, 0x1p-52);
}

static core_bits convert(core_type from, core_type to, core_bits bits)
{
    return operate(CORE_CONVERT, from, to, bits, 0, 0);
}

static void conversions_to_integers_saturate(void **state)
{
    (void)state;
    static const struct {
        double value;
        int64_t narrow, wide;
    } cases[] = {
        {NAN, 0, 0},
        {-1.75, -1, -1},
        {2.75, 2, 2},
        {0x1p31, INT32_MAX, INT64_C(1) << 31},
        {-0x1p40, INT32_MIN, -(INT64_C(1) << 40)},
        {0x1p63, INT32_MAX, INT64_MAX},
        {-INFINITY, INT32_MIN, INT64_MIN},
    };
    for (size_t i = 0; i < 2 * BASE_COUNT(cases); i++) {
        const core_type from = i % 2 ? CORE_FLOAT32 : CORE_FLOAT64;
        const core_bits bits = core_bits_of(from, cases[i / 2].value);
        assert_int_equal(convert(from, CORE_INT32, bits), (uint32_t)cases[i / 2].narrow);
        assert_int_equal(convert(from, CORE_INT64, bits), cases[i / 2].wide);
    }
}

static void conversions_from_integers_wrap_or_round_once(void **state)
{
    (void)state;
    assert_int_equal(convert(CORE_INT64, CORE_INT32, 0x1FFFFFFFE), 0xFFFFFFFE);
    assert_int_equal(convert(CORE_INT32, CORE_INT64, 0xFFFFFFFE), -2);
    assert_int_equal(convert(CORE_BOOL, CORE_FLOAT32, 1), core_bits_of(CORE_FLOAT32, 1));
    assert_int_equal(convert(CORE_INT32, CORE_FLOAT64, 0xFFFFFFFE), core_bits_of(CORE_FLOAT64, -2));
    assert_int_equal(convert(CORE_INT64, CORE_FLOAT32, 0x1000001000000001),
                     core_bits_of(CORE_FLOAT32, 0x1.000002p60));
}

/* A model of one field that keeps its value. */
static core_model *new_model(core_type type, int64_t nx, int64_t ny, int64_t nz)
{
    core_model *model = core_model_new();
    if (!model) check_fail("out of memory");
    model->axes = 3;
    memcpy(model->size, (int64_t[]){nx, ny, nz}, sizeof model->size);
    model->type = type;
    model->field_count = model->array_count = 1;
    for (int i = 0; i < CORE_MAX_ARRAYS; i++)
        model->arrays[i].axis = model->arrays[i].next = CORE_NONE;
    return model;
}

/* Each value is a character, so that a row is a string. */
static void check_row(const core_model *model, const char *values, int64_t x, int64_t y, int64_t z,
                      const char *expected)
{
    core_bits bits[32];
    char got[32] = "";
    const int count = (int)strlen(expected);
    reference_read(model, 0, values, (int64_t[]){x, y, z}, count, bits);
    reference_store(CORE_UINT8, got, 0, count, bits);
    assert_string_equal(got, expected);
}

static void boundaries_pad_as_numpy_does(void **state)
{
    (void)state;
    static const struct {
        core_edge_kind low, high;
        const char *values, *padded;
    } cases[] = {
        {CORE_EDGE_PERIODIC, CORE_EDGE_PERIODIC, "abc", "bcabcabcabcab"},
        {CORE_EDGE_REFLECT, CORE_EDGE_REFLECT, "abc", "babcbabcbabcb"},
        {CORE_EDGE_REFLECT, CORE_EDGE_FIXED, "abc", "babcbabc>>>>>"},
        {CORE_EDGE_FIXED, CORE_EDGE_NEAREST, "abc", "<<<<<abcccccc"},
        {CORE_EDGE_NEAREST, CORE_EDGE_REFLECT, "ab", "aaaaaabababa"},
        {CORE_EDGE_REFLECT, CORE_EDGE_REFLECT, "a", "aaaaaaaaaaa"},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        core_model *model = new_model(CORE_UINT8, (int64_t)strlen(cases[i].values), 1, 1);
        model->arrays[0].edges[0][0] = (core_edge){cases[i].low, '<'};
        model->arrays[0].edges[0][1] = (core_edge){cases[i].high, '>'};
        check_row(model, cases[i].values, -5, 0, 0, cases[i].padded);
        core_model_free(model);
    }
}

static void z_wins_over_y_and_y_over_x(void **state)
{
    (void)state;
    core_model *model = new_model(CORE_UINT8, 2, 2, 2);
    for (int axis = 0; axis < 3; axis++) {
        model->arrays[0].edges[axis][0] = (core_edge){CORE_EDGE_FIXED, (core_bits) "xyz"[axis]};
        model->arrays[0].edges[axis][1] = (core_edge){CORE_EDGE_NEAREST};
    }
    check_row(model, "abcdefgh", -1, 0, 1, "xeff");
    check_row(model, "abcdefgh", -1, 2, 0, "xcdd");
    check_row(model, "abcdefgh", -1, -1, 2, "yyyy");
    check_row(model, "abcdefgh", -1, -1, -1, "zzzz");

    model->arrays[0].axis = 0;
    check_row(model, "ab", -1, 1, 1, "xabb");
    model->arrays[0].axis = 1;
    check_row(model, "ab", 0, 2, 1, "bb");
    check_row(model, "ab", 0, -1, 1, "yy");
    core_model_free(model);
}

/* A model that is alone in a group of the reference. */
typedef struct {
    core_job job;
    const backend_ops *backend;
    void *group;
} subject;

static bool create(subject *s, gridstep_error *err)
{
    const backend_options options = {.run.device = "reference"};
    s->backend = backend_for(&s->job, &options);
    return s->backend->create((const core_job *[]){&s->job}, 1, &options, &s->group,
                              &(backend_info){0}, err);
}

static void destroy(subject *s)
{
    if (s->group) s->backend->destroy(s->group);
    core_job_free(&s->job);
}

static core_ref add_read(core_model *model, int array, int dx)
{
    return core_code_add(&model->code, (core_node){CORE_READ, core_compute_type(model),
                                                   .index = array, .offset = {dx}});
}

/* A node without arguments, such as a coordinate, in the type that the model computes in. */
static core_ref add_counter(core_model *model, core_op op, int index)
{
    const core_ref exact = core_code_add(&model->code, (core_node){op, CORE_INT64, .index = index});
    return core_code_add(&model->code,
                         (core_node){CORE_CONVERT, core_compute_type(model), {exact}});
}

static void fields_change_at_once_and_wrap(void **state)
{
    (void)state;
    enum { WIDTH = REFERENCE_LONGEST_RUN + 3 };
    core_model *model = new_model(CORE_UINT8, WIDTH, 2, 1);
    core_code *code = &model->code;
    model->field_count = 2;
    model->array_count = 3;
    /* c = y; u = x; v = c; and then u' = v + t, v' = u[1,0]. */
    model->arrays[2].axis = 1;
    model->arrays[2].init = add_counter(model, CORE_COORD, 1);
    model->arrays[0].init = add_counter(model, CORE_COORD, 0);
    model->arrays[1].init = add_read(model, 2, 0);
    model->arrays[0].next =
        core_code_apply(code, CORE_ADD, add_read(model, 1, 0), add_counter(model, CORE_TIME, 0), 0);
    model->arrays[1].next = add_read(model, 0, 1);

    subject s = {{.model = model}};
    check_ok(create(&s, &err));
    for (int n = 0; n < 3; n++)
        check_ok(s.backend->start(s.group, core_start_order(model, n), 0, 1, NULL, &err));
    gridstep_report report = {.step = 200};
    runtime_run run = {.steps = 2, .report = &report};
    backend_progress member = {.step = 200};
    check_ok(s.backend->step(s.group, &run, &member, &err));
    assert_true(!member.is_stopped && run.done == 2 && member.cell_updates == 4 * WIDTH);

    uint8_t u[WIDTH], v[WIDTH];
    core_state cells = {0};
    s.backend->read(s.group, 0, &cells);
    check_ok(cells.read(cells.owner, 0, WIDTH, WIDTH, u, &err));
    check_ok(cells.read(cells.owner, 1, WIDTH, WIDTH, v, &err));
    for (int x = 0; x < WIDTH; x++) {
        assert_int_equal(u[x], ((x + 1) % WIDTH + 201) % 256);
        assert_int_equal(v[x], 1 + 200);
    }
    destroy(&s);
}

static bool wants_two_steps(void *user, uint64_t finished)
{
    (void)user;
    return finished < 2;
}

static void a_run_stops_when_cancelled_or_not_finite(void **state)
{
    (void)state;
    core_model *model = new_model(CORE_FLOAT32, 2, 2, 1);
    const core_ref u = add_read(model, 0, 0);
    model->arrays[0].next = core_code_apply(&model->code, CORE_ADD, u, u, 0);
    subject s = {{.model = model}};
    check_ok(create(&s, &err));
    check_ok(
        s.backend->write(s.group, 0, 0, 0, 4, (float[]){1, 0x1p122F, -0x1p123F, 0x1p123F}, &err));

    gridstep_report report = {0};
    runtime_run run = {.steps = 100, .on_progress = wants_two_steps, .report = &report};
    backend_progress member = {0};
    core_stats stats;
    check_fails(s.backend->step(s.group, &run, &member, &err), GRIDSTEP_CANCELLED, "cancelled");
    check_ok(s.backend->reduce(s.group, 0, 0, BACKEND_ALL, &stats, &err));
    assert_true(run.done == 2 && !stats.has_nonfinite);

    run = (runtime_run){.steps = 100, .report = &report};
    check_ok(s.backend->step(s.group, &run, &member, &err));
    check_ok(s.backend->reduce(s.group, 0, 0, BACKEND_ALL, &stats, &err));
    assert_true(member.is_stopped && run.done == 3);
    assert_true(stats.has_nonfinite && stats.nonfinite_cell == 2 &&
                stats.nonfinite_value == -INFINITY);
    destroy(&s);
}

static core_stats statistics_of(core_type type, const void *four_values)
{
    core_model *model = new_model(type, 2, 1, 2);
    subject s = {{.model = model}};
    check_ok(create(&s, &err));
    core_stats stats;
    check_ok(s.backend->write(s.group, 0, 0, 0, 4, four_values, &err));
    check_ok(s.backend->reduce(s.group, 0, 0, BACKEND_ALL, &stats, &err));
    destroy(&s);
    return stats;
}

static void the_statistics_are_exact(void **state)
{
    (void)state;
    core_stats stats = statistics_of(CORE_FLOAT64, (double[]){0x1p60, 1, -0x1p60, 2});
    assert_true(stats.min == -0x1p60 && stats.max == 0x1p60 && stats.mean == 0.75);
    stats = statistics_of(CORE_INT32, (int32_t[]){INT32_MAX, INT32_MAX, -3, -1});
    assert_true(stats.min == -3 && stats.max == INT32_MAX && stats.mean == 0x1p30 - 1.5);
    stats = statistics_of(CORE_FLOAT32, (float[]){0, -0.0F, 0, 0});
    assert_true(signbit(stats.min) && !signbit(stats.max) && stats.hash != 0);
    assert_int_equal(statistics_of(CORE_UINT8, (uint8_t[]){0, 0, 0, 0}).hash, 0);
}

static void arrays_that_cannot_fit_are_refused(void **state)
{
    (void)state;
    core_model *model = new_model(CORE_FLOAT64, 65536, 65536, 65536);
    subject s = {{.model = model}};
    check_fails(create(&s, &err), GRIDSTEP_NO_MEMORY, "the reference needs");
    destroy(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_have_no_undefined_cases),
        cmocka_unit_test(reals_round_once),
        cmocka_unit_test(conversions_to_integers_saturate),
        cmocka_unit_test(conversions_from_integers_wrap_or_round_once),
        cmocka_unit_test(boundaries_pad_as_numpy_does),
        cmocka_unit_test(z_wins_over_y_and_y_over_x),
        cmocka_unit_test(fields_change_at_once_and_wrap),
        cmocka_unit_test(a_run_stops_when_cancelled_or_not_finite),
        cmocka_unit_test(the_statistics_are_exact),
        cmocka_unit_test(arrays_that_cannot_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
