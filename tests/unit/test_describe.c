/* What `gridstep info` rests on. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "check.h"
#include "gridstep.h"

static gridstep_description *describe_bytes(const char *bytes, size_t size)
{
    char path[] = "/tmp/gridstep-XXXXXX";
    const int fd = mkstemp(path);
    assert_int_equal(write(fd, bytes, size), size);
    close(fd);
    gridstep_description *d;
    gridstep_error err = {0};
    const bool ok = !gridstep_describe(path, NULL, NULL, &d, &err);
    unlink(path);
    if (!ok) check_fail("%s", err.message);
    return d;
}

static gridstep_description *describe(const char *text)
{
    return describe_bytes(text, strlen(text));
}

static void a_pattern_is_described_where_golly_puts_it(void **state)
{
    (void)state;
    gridstep_description *d = describe("#N Caf\xe9\n#C \x1b[2J \xc3\xa9\n#O Me\n"
                                       "x = 10, y = 6, rule = Unknown:T40,30\n$2.A$3.2C!");
    const gridstep_pattern_info *p = &d->pattern;
    assert_string_equal(d->format, "RLE");
    assert_string_equal(d->name, "Caf\xc3\xa9");
    assert_string_equal(d->comments, "?[2J \xc3\xa9\nMe\n");
    assert_string_equal(p->rule, "Unknown:T40,30");
    assert_string_equal(p->grid, "40x30 periodic,periodic");
    assert_true(p->stated_size[0] == 10 && p->stated_size[1] == 6);
    assert_true(p->origin[0] == -3 && p->origin[1] == -2 && p->size[0] == 3 && p->size[1] == 2);
    assert_true(p->population == 3 && p->highest_state == 3);
    gridstep_description_destroy(d);
}

static void an_astronomical_pattern_is_described(void **state)
{
    (void)state;
    char text[1 << 16] = "[M2]\n#G 7\n1 2 2 2 0\n", *end = text + strlen(text);
    for (int n = 1; n < 2000; n++) end += sprintf(end, "%d %d %d %d %d\n", n + 1, n, n, n, n);
    gridstep_description *d = describe(text);
    const gridstep_pattern_info *p = &d->pattern;
    assert_string_equal(d->format, "macrocell");
    assert_true(p->size[0] == ldexpl(1, 2000) && p->origin[1] == -ldexpl(1, 1999));
    assert_true(p->population == ldexpl(3, 2 * 1999) && p->highest_state == 2 && p->step == 7);
    gridstep_description_destroy(d);
}

static void arrays_models_and_rules_are_described(void **state)
{
    (void)state;
    static const char array[] =
        "\x93NUMPY\1\0\x3c\0{'descr': '>f4', 'fortran_order': True, 'shape': (2, 3, 4)}\n";
    gridstep_description *d = describe_bytes(array, sizeof array - 1);
    assert_string_equal(d->array.type, "float32");
    assert_true(d->kind == GRIDSTEP_FILE_ARRAY && d->array.axes == 3 && d->array.shape[2] == 4);
    gridstep_description_destroy(d);

    d = describe("name: m\nsize: [8, 4]\nparams: {k: 0.5}\nfields: {u: {}}\n"
                 "constants: {c: {init: x}}\nupdate: u' = k * c\n");
    assert_true(d->kind == GRIDSTEP_FILE_MODEL && d->model.axes == 2 && d->model.size[1] == 4);
    assert_true(d->model.field_count == 1 && d->model.constant_count == 1);
    assert_string_equal(d->model.arrays[1], "c");
    assert_true(d->model.parameter_count == 1 && d->model.parameters[0].value == 0.5);
    gridstep_description_destroy(d);

    d = describe("@RULE R\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n012002\n");
    assert_true(d->kind == GRIDSTEP_FILE_RULE && d->rule.states == 3 && d->rule.neighbours == 4);
    gridstep_description_destroy(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_is_described_where_golly_puts_it),
        cmocka_unit_test(an_astronomical_pattern_is_described),
        cmocka_unit_test(arrays_models_and_rules_are_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
