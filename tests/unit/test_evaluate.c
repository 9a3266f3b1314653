/* The reference for models, against values worked out by hand. */
#include <math.h>

#include "base/numbers.h"
#include "check.h"
#include "engine/models/fields.h"
#include "reference/arrays.h"
#include "reference/evaluate.h"

static model_ref add_literal(model_code *code, model_type type, model_bits bits)
{
    return model_code_add(code, (model_node){MODEL_LITERAL, type, .bits = bits});
}

/* One operation, from literals of the type `from` to the type `to`. */
static model_bits operate(model_op op, model_type from, model_type to, model_bits a, model_bits b,
                          model_bits c)
{
    static model_stencil model;
    model_code *code = &model.code;
    const model_bits arguments[] = {a, b, c};
    model_node node = {op, to};
    for (int i = 0; i < 3 && i < model_arity(op); i++)
        node.args[i] = add_literal(code, from, arguments[i]);
    const model_ref root = model_code_add(code, node);
    reference_evaluator evaluator;
    check_ok(reference_evaluator_make(&evaluator, code, &root, 1, &err));
    reference_evaluate(&evaluator, &(reference_state){&model}, (int64_t[]){0, 0, 0}, 1);
    const model_bits result = evaluator.values[root][0];
    reference_evaluator_free(&evaluator);
    model_code_free(code);
    return result;
}

static model_bits integer_bits(model_type type, int64_t value)
{
    return type == MODEL_INT32 ? (uint32_t)value : (uint64_t)value;
}

static void check_integers(model_type type, int64_t width, int64_t lowest, int64_t highest)
{
    const struct {
        int64_t op, a, b, expected;
    } cases[] = {
        {MODEL_ADD, highest, 1, lowest},
        {MODEL_SUB, lowest, 1, highest},
        {MODEL_MUL, highest, 2, -2},
        {MODEL_NEG, lowest, 0, lowest},
        {MODEL_DIV, -7, 2, -3},
        {MODEL_DIV, 7, -1, -7},
        {MODEL_DIV, 7, 0, 0},
        {MODEL_DIV, lowest, -1, lowest},
        {MODEL_REM, -7, 2, -1},
        {MODEL_REM, 7, -2, 1},
        {MODEL_REM, -7, 0, -7},
        {MODEL_REM, lowest, -1, 0},
        {MODEL_NOT, 5, 0, -6},
        {MODEL_AND, -4, 7, 4},
        {MODEL_OR, -4, 1, -3},
        {MODEL_XOR, -1, 2, -3},
        {MODEL_SHIFT_LEFT, 3, width - 1, lowest},
        {MODEL_SHIFT_LEFT, 1, width, 0},
        {MODEL_SHIFT_LEFT, 1, -1, 0},
        {MODEL_SHIFT_LEFT, 1, lowest, 0},
        {MODEL_SHIFT_RIGHT, -7, 1, -4},
        {MODEL_SHIFT_RIGHT, highest, width - 2, 1},
        {MODEL_SHIFT_RIGHT, highest, width, 0},
        {MODEL_SHIFT_RIGHT, -7, width, -1},
        {MODEL_SHIFT_RIGHT, -7, -1, -1},
        {MODEL_SHIFT_RIGHT, 7, -1, 0},
        {MODEL_LESS, -1, 0, 1},
        {MODEL_LESS, 3, 3, 0},
        {MODEL_LESS_EQUAL, 3, 3, 1},
        {MODEL_LESS_EQUAL, highest, lowest, 0},
        {MODEL_EQUAL, highest, highest - 1, 0},
        {MODEL_NOT_EQUAL, highest, highest - 1, 1},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const model_op op = (model_op)cases[i].op;
        const model_type to = op >= MODEL_LESS && op <= MODEL_NOT_EQUAL ? MODEL_BOOL : type;
        const model_bits got = operate(op, type, to, integer_bits(type, cases[i].a),
                                       integer_bits(type, cases[i].b), 0);
        if (got != integer_bits(type, cases[i].expected))
            check_fail("%s, case %zu: got %g", model_type_name(type), i, model_value_of(type, got));
    }
}

static void integers_have_no_undefined_cases(void **state)
{
    (void)state;
    check_integers(MODEL_INT32, 32, INT32_MIN, INT32_MAX);
    check_integers(MODEL_INT64, 64, INT64_MIN, INT64_MAX);
    assert_int_equal(operate(MODEL_NOT, MODEL_BOOL, MODEL_BOOL, 0, 0, 0), 1);
    assert_int_equal(operate(MODEL_NOT, MODEL_BOOL, MODEL_BOOL, 1, 0, 0), 0);
}

static void check_reals(model_type type, double ulp)
{
    const struct {
        model_op op;
        double a, b, c, expected;
    } cases[] = {
        {MODEL_NEG, 0, 0, 0, -0.0},
        {MODEL_ABS, -0.0, 0, 0, 0},
        {MODEL_SQRT, 2.25, 0, 0, 1.5},
        {MODEL_FLOOR, -0.5, 0, 0, -1},
        {MODEL_ADD, 1, ulp / 2, 0, 1},
        {MODEL_SUB, 1, -3 * ulp / 2, 0, 1 + 2 * ulp},
        {MODEL_MUL, 1 + ulp, 1 - ulp, 0, 1},
        {MODEL_FMA, 1 + ulp, 1 - ulp, -1, -ulp * ulp},
        /* Just short of a tie, which rounding twice would make one of. */
        {MODEL_FMA, 1 + ulp, (1 - ulp) * ulp / 2, 1 + ulp, 1 + ulp},
        {MODEL_DIV, 1, -0.0, 0, -INFINITY},
        {MODEL_REM, -5.5, 2, 0, -1.5},
        {MODEL_LESS, -0.0, 0, 0, 0},
        {MODEL_LESS_EQUAL, NAN, 1, 0, 0},
        {MODEL_EQUAL, -0.0, 0, 0, 1},
        {MODEL_NOT_EQUAL, NAN, NAN, 0, 1},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const model_type to = cases[i].op >= MODEL_LESS ? MODEL_BOOL : type;
        const model_bits got =
            operate(cases[i].op, type, to, model_bits_of(type, cases[i].a),
                    model_bits_of(type, cases[i].b), model_bits_of(type, cases[i].c));
        if (got != model_bits_of(to, cases[i].expected))
            check_fail("%s, case %zu: got %a", model_type_name(type), i, model_value_of(to, got));
    }
}

static void reals_round_once(void **state)
{
    (void)state;
    check_reals(MODEL_FLOAT32, 0x1p-23);
    check_reals(MODEL_FLOAT64, 0x1p-52);
}

static model_bits convert(model_type from, model_type to, model_bits bits)
{
    return operate(MODEL_CONVERT, from, to, bits, 0, 0);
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
        const model_type from = i % 2 ? MODEL_FLOAT32 : MODEL_FLOAT64;
        const model_bits bits = model_bits_of(from, cases[i / 2].value);
        assert_int_equal(convert(from, MODEL_INT32, bits), (uint32_t)cases[i / 2].narrow);
        assert_int_equal(convert(from, MODEL_INT64, bits), cases[i / 2].wide);
    }
}

static void conversions_from_integers_wrap_or_round_once(void **state)
{
    (void)state;
    assert_int_equal(convert(MODEL_INT64, MODEL_INT32, 0x1FFFFFFFE), 0xFFFFFFFE);
    assert_int_equal(convert(MODEL_INT32, MODEL_INT64, 0xFFFFFFFE), -2);
    assert_int_equal(convert(MODEL_BOOL, MODEL_FLOAT32, 1), model_bits_of(MODEL_FLOAT32, 1));
    assert_int_equal(convert(MODEL_INT32, MODEL_FLOAT64, 0xFFFFFFFE),
                     model_bits_of(MODEL_FLOAT64, -2));
    assert_int_equal(convert(MODEL_INT64, MODEL_FLOAT32, 0x1000001000000001),
                     model_bits_of(MODEL_FLOAT32, 0x1.000002p60));
}

/* A model of one field that keeps its value. */
static model_stencil *new_model(model_type type, int64_t nx, int64_t ny, int64_t nz)
{
    model_stencil *model = model_stencil_new();
    if (!model) check_fail("out of memory");
    model->axes = 3;
    memcpy(model->size, (int64_t[]){nx, ny, nz}, sizeof model->size);
    model->type = type;
    model->field_count = model->array_count = 1;
    for (int i = 0; i < MODEL_MOST_ARRAYS; i++)
        model->arrays[i].axis = model->arrays[i].next = MODEL_NONE;
    return model;
}

/* Each value is a character, so that a row is a string. */
static void check_row(const model_stencil *model, const char *values, int64_t x, int64_t y,
                      int64_t z, const char *expected)
{
    model_bits bits[32];
    char got[32] = "";
    const int count = (int)strlen(expected);
    reference_read(model, 0, values, (int64_t[]){x, y, z}, count, bits);
    reference_store(MODEL_UINT8, got, 0, count, bits);
    assert_string_equal(got, expected);
}

static void boundaries_pad_as_numpy_does(void **state)
{
    (void)state;
    static const struct {
        model_edge_kind low, high;
        const char *values, *padded;
    } cases[] = {
        {MODEL_EDGE_PERIODIC, MODEL_EDGE_PERIODIC, "abc", "bcabcabcabcab"},
        {MODEL_EDGE_REFLECT, MODEL_EDGE_REFLECT, "abc", "babcbabcbabcb"},
        {MODEL_EDGE_REFLECT, MODEL_EDGE_FIXED, "abc", "babcbabc>>>>>"},
        {MODEL_EDGE_FIXED, MODEL_EDGE_NEAREST, "abc", "<<<<<abcccccc"},
        {MODEL_EDGE_NEAREST, MODEL_EDGE_REFLECT, "ab", "aaaaaabababa"},
        {MODEL_EDGE_REFLECT, MODEL_EDGE_REFLECT, "a", "aaaaaaaaaaa"},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        model_stencil *model = new_model(MODEL_UINT8, (int64_t)strlen(cases[i].values), 1, 1);
        model->arrays[0].edges[0][0] = (model_edge){cases[i].low, '<'};
        model->arrays[0].edges[0][1] = (model_edge){cases[i].high, '>'};
        check_row(model, cases[i].values, -5, 0, 0, cases[i].padded);
        model_stencil_free(model);
    }
}

static void z_wins_over_y_and_y_over_x(void **state)
{
    (void)state;
    model_stencil *model = new_model(MODEL_UINT8, 2, 2, 2);
    for (int axis = 0; axis < 3; axis++) {
        model->arrays[0].edges[axis][0] = (model_edge){MODEL_EDGE_FIXED, (model_bits) "xyz"[axis]};
        model->arrays[0].edges[axis][1] = (model_edge){MODEL_EDGE_NEAREST};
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
    model_stencil_free(model);
}

static engine_fields *new_fields(const model_stencil *model)
{
    engine_fields *fields = NULL;
    check_ok(engine_reference_fields(&(engine_model_problem){model}, &fields, &err));
    return fields;
}

static model_ref add_read(model_stencil *model, int array, int dx)
{
    return model_code_add(&model->code, (model_node){MODEL_READ, model_compute_type(model),
                                                     .index = array, .offset = {dx}});
}

/* A node without arguments, such as a coordinate, in the type that the model computes in. */
static model_ref add_counter(model_stencil *model, model_op op, int index)
{
    const model_ref exact =
        model_code_add(&model->code, (model_node){op, MODEL_INT64, .index = index});
    return model_code_add(&model->code,
                          (model_node){MODEL_CONVERT, model_compute_type(model), {exact}});
}

static void fields_change_at_once_and_wrap(void **state)
{
    (void)state;
    enum { WIDTH = REFERENCE_LONGEST_RUN + 3 };
    model_stencil *model = new_model(MODEL_UINT8, WIDTH, 2, 1);
    model_code *code = &model->code;
    model->field_count = 2;
    model->array_count = 3;
    /* c = y; u = x; v = c; and then u' = v + t, v' = u[1,0]. */
    model->arrays[2].axis = 1;
    model->arrays[2].init = add_counter(model, MODEL_COORD, 1);
    model->arrays[0].init = add_counter(model, MODEL_COORD, 0);
    model->arrays[1].init = add_read(model, 2, 0);
    model->arrays[0].next = model_code_apply(code, MODEL_ADD, add_read(model, 1, 0),
                                             add_counter(model, MODEL_TIME, 0), 0);
    model->arrays[1].next = add_read(model, 0, 1);

    engine_fields *fields = new_fields(model);
    for (int n = 0; n < 3; n++)
        check_ok(fields->methods->init(fields, model_start_order(model, n), &err));
    gridstep_report report = {.step = 200};
    engine_run run = {.steps = 2, .report = &report};
    bool went_bad = true;
    check_ok(fields->methods->step(fields, &run, &went_bad, &err));
    assert_true(!went_bad && run.done == 2 && report.cell_updates == 4 * WIDTH);

    uint8_t u[WIDTH], v[WIDTH];
    check_ok(fields->methods->read(fields, 0, WIDTH, WIDTH, u, &err));
    check_ok(fields->methods->read(fields, 1, WIDTH, WIDTH, v, &err));
    for (int x = 0; x < WIDTH; x++) {
        assert_int_equal(u[x], ((x + 1) % WIDTH + 201) % 256);
        assert_int_equal(v[x], 1 + 200);
    }
    fields->methods->destroy(fields);
    model_stencil_free(model);
}

static bool wants_two_steps(void *user, uint64_t finished)
{
    (void)user;
    return finished < 2;
}

static void a_run_stops_when_cancelled_or_not_finite(void **state)
{
    (void)state;
    model_stencil *model = new_model(MODEL_FLOAT32, 2, 2, 1);
    const model_ref u = add_read(model, 0, 0);
    model->arrays[0].next = model_code_apply(&model->code, MODEL_ADD, u, u, 0);
    engine_fields *fields = new_fields(model);
    check_ok(
        fields->methods->write(fields, 0, 0, 4, (float[]){1, 0x1p122F, -0x1p123F, 0x1p123F}, &err));

    gridstep_report report = {0};
    engine_run run = {.steps = 100, .on_progress = wants_two_steps, .report = &report};
    bool went_bad;
    model_fault fault;
    check_fails(fields->methods->step(fields, &run, &went_bad, &err), GRIDSTEP_CANCELLED,
                "cancelled");
    check_ok(fields->methods->find_fault(fields, &fault, &err));
    assert_true(run.done == 2 && fault.field == MODEL_NONE);

    run = (engine_run){.steps = 100, .report = &report};
    check_ok(fields->methods->step(fields, &run, &went_bad, &err));
    check_ok(fields->methods->find_fault(fields, &fault, &err));
    assert_true(went_bad && run.done == 3);
    assert_true(fault.field == 0 && fault.cell == 2 && fault.value == -INFINITY);
    fields->methods->destroy(fields);
    model_stencil_free(model);
}

static model_field_census census_of(model_type type, const void *four_values)
{
    model_stencil *model = new_model(type, 2, 1, 2);
    engine_fields *fields = new_fields(model);
    model_field_census census;
    check_ok(fields->methods->write(fields, 0, 0, 4, four_values, &err));
    check_ok(fields->methods->census(fields, 0, &census, &err));
    fields->methods->destroy(fields);
    model_stencil_free(model);
    return census;
}

static void the_census_is_exact(void **state)
{
    (void)state;
    model_field_census census = census_of(MODEL_FLOAT64, (double[]){0x1p60, 1, -0x1p60, 2});
    assert_true(census.min == -0x1p60 && census.max == 0x1p60 && census.mean == 0.75);
    census = census_of(MODEL_INT32, (int32_t[]){INT32_MAX, INT32_MAX, -3, -1});
    assert_true(census.min == -3 && census.max == INT32_MAX && census.mean == 0x1p30 - 1.5);
    census = census_of(MODEL_FLOAT32, (float[]){0, -0.0F, 0, 0});
    assert_true(signbit(census.min) && !signbit(census.max) && census.hash != 0);
    assert_int_equal(census_of(MODEL_UINT8, (uint8_t[]){0, 0, 0, 0}).hash, 0);
}

static void arrays_that_cannot_fit_are_refused(void **state)
{
    (void)state;
    model_stencil *model = new_model(MODEL_FLOAT64, 65536, 65536, 65536);
    engine_fields *fields;
    check_fails(engine_reference_fields(&(engine_model_problem){model}, &fields, &err),
                GRIDSTEP_NO_MEMORY, "the reference needs");
    model_stencil_free(model);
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
        cmocka_unit_test(the_census_is_exact),
        cmocka_unit_test(arrays_that_cannot_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
