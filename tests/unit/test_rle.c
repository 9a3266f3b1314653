/* The RLE reader on files as people save them, and the writer against the reader. */
#include <stdio.h>

#include "check.h"
#include "formats/formats.h"

#define HEADER "x = 3, y = 3, rule = B3/S23\n"

static char warning[512];

static void keep_warning(void *user, const char *message)
{
    (void)user;
    snprintf(warning, sizeof warning, "%s", message);
}

static bool read_text(const char *text, model_pattern *pattern, gridstep_error *err)
{
    base_input in = base_input_of_memory("f", text, strlen(text));
    warning[0] = '\0';
    model_pattern_free(pattern);
    return formats_read(&in, (base_warner){keep_warning, NULL}, pattern, err);
}

static void check_cells(model_pattern *pattern, model_box box, const uint8_t *expected)
{
    static uint8_t cells[1 << 16];
    assert_true(model_box_contains(box, model_cells_box(&pattern->cells)));
    check_ok(model_array_fill(cells, box, model_cells_rows(&pattern->cells), &err));
    assert_memory_equal(cells, expected, (size_t)model_box_area(box));
}

static void untidy_files_give_the_same_glider(void **state)
{
    (void)state;
    static const uint8_t glider[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};
    static const char *const files[][2] = {
        {HEADER "bo$2bo$3o!", ""},
        {"\xef\xbb\xbf#C a\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$\r\n3o!\r\n", ""},
        {"#N g\rx=3,y=3\rbob$2bo$3o!", ""},
        {"\n\n  X\t= 3 , Y = 3 , Rule = b3/s23,\n\n  bo$ 2bo$\n# between\n3o !", ""},
        {"bo$2bo$3o!", ""},
        {HEADER "bo$2bo$3o", ""},
        {HEADER "bo$2bo$3o! and 5o more", ""},
        {HEADER "bo$0\n2 \n bo$3\no!", ""},
        {HEADER ".A$2.A$3A!", ""},
        {"x = 1, y = 1\nbo$2bo$3o!", ""},
        {HEADER "bo$\n2b?o$3o!", "f:3: skipped '?'"},
        {HEADER "bx$2bo$3o!", "f:2: read 'x' as a live cell"},
        {HEADER "b0o$2bo$3o!", "f:2: a count of 0"},
        {HEADER "bo$ # bob\n2bo$3o!", "f:2: took '#'"},
        {"x = 3, y = 3, h = 0\nbo$2bo$3o!", "f:1: skipped a header field"},
        {"x = 3, y = 9\nbo$2bo$3o", "cut short"},
        {"#C a\n#CXRLE Pos=5,5\n" HEADER "bo$2bo$3o!", "f:2: ignored this #CXRLE"},
    };
    model_pattern pattern = {0};
    for (size_t i = 0; i < BASE_COUNT(files); i++) {
        check_ok(read_text(files[i][0], &pattern, &err));
        check_cells(&pattern, (model_box){.size = {3, 3}}, glider);
        assert_false(pattern.has_position);
        if (*files[i][1] ? !strstr(warning, files[i][1]) : *warning)
            check_fail("%s: warned '%s'", files[i][0], warning);
    }
    model_pattern_free(&pattern);
}

static void the_header_and_extension_are_read(void **state)
{
    (void)state;
    model_pattern p = {0};
    check_ok(read_text("#CXRLE Pos=-7,12 Gen=9007199254740993\n#r 23/36\n"
                       "x = 5, y = 4, rule = B3/S23:T70,9, skip = 2\no!",
                       &p, &err));
    assert_true(p.has_position && p.position[MODEL_X] == -7 && p.position[MODEL_Y] == 12);
    assert_true(p.size[MODEL_X] == 5 && p.size[MODEL_Y] == 4);
    assert_int_equal(p.step, 9007199254740993);
    assert_string_equal(p.rule, "B3/S23:T70,9");
    assert_int_equal(p.rule_line, 3);
    check_ok(read_text("#r 23/36\nx = 1, y = 1\no!", &p, &err));
    assert_string_equal(p.rule, "23/36");
    model_pattern_free(&p);
}

static void bad_files_are_refused_with_line_and_cause(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"", "f:1: there is no pattern"},
        {"#C only\n#C comments\n", "f:2: there is no pattern"},
        {"hello\n", "f:1: not RLE"},
        {".o.\n..o\nooo\n", "not RLE"},
        {"!Name: glider\n.O\n", "plaintext"},
        {"#Life 1.06\n0 1\n", "Life 1.05 or 1.06"},
        {"x = -3, y = 3\no!", "f:1: the header's x and y"},
        {"x = 3.5, y = 3\no!", "f:1: expected a header"},
        {"x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", "f:1: the cells must start"},
        {"#CXRLE Pos=1.5,2\n" HEADER "o!", "f:1: Pos"},
        {"#CXRLE Gen=99999999999999999999\n" HEADER "o!", "f:1: Gen"},
        {"#C gridstep grid: 0x5 fixed\n" HEADER "o!", "f:1: expected a size"},
        {"#C gridstep grid: 5x5 odd\n" HEADER "o!", "f:1: boundary 'odd'"},
        {HEADER "o$\r\n\r\n3 o!", "f:4: a blank after a count"},
        {HEADER "o$3?o!", "f:2: '?' follows a count"},
        {HEADER "BO$!", "f:2: 'B' is a state above 1"},
        {HEADER "pA!", "f:2: 'p' is a state above 1"},
        {HEADER "o\x01!", "byte 0x01"},
        {HEADER "o$12", "f:2: the file ends inside a run"},
        {HEADER "o$\n" HEADER "o!", "f:3: a header after"},
        {HEADER "99999999999999999999o!", "f:2: a count is above"},
        {HEADER "999999999999999999$999999999999999999$o!", "f:2: the pattern is more than"},
    };
    model_pattern pattern = {0};
    for (size_t i = 0; i < BASE_COUNT(files); i++)
        check_fails(read_text(files[i][0], &pattern, &err), GRIDSTEP_INVALID, files[i][1]);
    model_pattern_free(&pattern);
}

static void what_is_written_reads_back(void **state)
{
    (void)state;
    static uint8_t cells[700 * 20];
    uint64_t random = check_seed();
    model_pattern pattern = {0};
    for (int trial = 0; trial < 300; trial++) {
        model_box box = {{0}, {1, 1}};
        for (int axis = 0; axis < MODEL_AXES; axis++) {
            box.origin[axis] = (int64_t)check_random(&random, 2000) - 1000;
            box.size[axis] += check_random(&random, axis == MODEL_X ? 700 : 20);
        }
        const uint32_t mean_run = 2U << check_random(&random, 10);
        for (size_t i = 0; i < sizeof cells; i++)
            cells[i] = (i && cells[i - 1]) != (check_random(&random, mean_run) == 0);

        char *text = NULL;
        size_t length;
        base_output out = {.stream = open_memstream(&text, &length)};
        const formats_frame frame = {model_array_rows(&(model_array){cells, box, 1}), .live = box,
                                     .rule = &(model_rule){.states = 2, .name = "B3/S23"}};
        check_ok(formats_write_rle(&out, &frame, &err));
        base_output_abandon(&out);
        check_ok(read_text(text, &pattern, &err));
        assert_int_equal(model_pattern_place(&pattern, &frame.domain), 0);
        check_cells(&pattern, box, cells);
        for (const char *line = text; *line; line = strchr(line, '\n') + 1)
            assert_in_range(strcspn(line, "\n"), 1, 70);
        free(text);
    }
    model_pattern_free(&pattern);
}

/* Any damage must end in a pattern or a message; the sanitizer build watches for worse. */
static void damaged_files_never_crash(void **state)
{
    (void)state;
    static const char clean[] = "#CXRLE Pos=-1,2 Gen=3\n#r 23/3\n" HEADER "bo$2bo12$300o!";
    static const char symbols[] = "0123456789xy=,#$!obA. \t\r\n-\xff";
    uint64_t random = check_seed();
    model_pattern pattern = {0};
    int refused = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        for (int i = 0; i < 3; i++)
            text[check_random(&random, sizeof clean - 1)] =
                symbols[check_random(&random, sizeof symbols)];
        gridstep_error err = {0};
        if (read_text(text, &pattern, &err)) continue;
        check_error(&err, GRIDSTEP_INVALID, "f:");
        refused++;
    }
    assert_in_range(refused, 1000, 19000);
    model_pattern_free(&pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_give_the_same_glider),
        cmocka_unit_test(the_header_and_extension_are_read),
        cmocka_unit_test(bad_files_are_refused_with_line_and_cause),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(damaged_files_never_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
