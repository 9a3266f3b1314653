/* Rules, grids, and where patterns land on them. */
#include "check.h"
#include "model/pattern.h"

static void every_spelling_gives_the_canonical_name(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"B3/S23", "B3/S23"},
        {"b3/s23", "B3/S23"},
        {"S23/B3", "B3/S23"},
        {"B3S23", "B3/S23"},
        {"s23b3", "B3/S23"},
        {"B3/23", "B3/S23"},
        {"3/S23", "B3/S23"},
        {"23/3", "B3/S23"},
        {"S23/3", "B3/S23"},
        {"B33/S322", "B3/S23"},
        {"Life", "B3/S23"},
        {"B3 / S23", "B3/S23"},
        {"B2", "B2/S"},
        {"/2", "B2/S"},
        {"S23", "B/S23"},
        {"/", "B/S"},
        {"B3/S23:T", "B3/S23"},
        {"B3/S23:T0,0", "B3/S23"},
        {"23/3:t10", "B3/S23:T10,10"},
        {"B3/S23:P7,0", "B3/S23:P7,0"},
        {"B87654321/S876543210:p1,2", "B12345678/S012345678:P1,2"},
    };
    for (size_t i = 0; i < BASE_COUNT(names); i++) {
        const model_rule *rule;
        model_domain domain;
        check_ok(model_rule_parse(names[i][0], &rule, &domain, &err));
        assert_string_equal(
            base_label_of("%s%s", rule->name, model_domain_suffix(&domain).text).text, names[i][1]);
        model_rule_release(rule);
    }
}

static void other_rules_are_refused_with_the_reason(void **state)
{
    (void)state;
    static const char *const refusals[][2] = {
        {"", "such as B3/S23"},
        {"23", "such as B3/S23"},
        {"B3/B3", "such as B3/S23"},
        {"WireWorld", "such as B3/S23"},
        {"B39/S23", "only 8 neighbours"},
        {"B03/S23", "B0"},
        {"345/2/4", "Generations"},
        {"B2/S34H", "hexagonal"},
        {"B2-a/S12", "non-totalistic"},
        {"R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"},
        {"B3/S23:K10,8", "Klein"},
        {"B3/S23:T10+1,8", "shifted"},
        {"B3/S23:", "a grid is written"},
        {"B3/S23:T10x8", "size"},
        {"B3/S23:T99999999999999999999,1", "size"},
    };
    for (size_t i = 0; i < BASE_COUNT(refusals); i++) {
        const model_rule *rule;
        model_domain domain;
        check_fails(model_rule_parse(refusals[i][0], &rule, &domain, &err), GRIDSTEP_INVALID,
                    refusals[i][1]);
    }
}

static void only_uniform_dead_boundaries_have_a_suffix(void **state)
{
    (void)state;
    static const char *const suffixes[][2] = {
        {"torus", ":T5,4"}, {"dead", ":P5,4"},      {"fixed:0,fixed", ":P5,4"},
        {"fixed:1", ""},    {"periodic,fixed", ""},
    };
    model_domain domain = {0};
    check_fails(model_domain_set_boundary(&domain, "fixed", &err), GRIDSTEP_INVALID, "size");
    model_domain_resize(&domain, (int64_t[]){5, 4});
    for (size_t i = 0; i < BASE_COUNT(suffixes); i++) {
        check_ok(model_domain_set_boundary(&domain, suffixes[i][0], &err));
        assert_string_equal(model_domain_suffix(&domain).text, suffixes[i][1]);
    }
    check_fails(model_domain_set_boundary(&domain, "fixed:2", &err), GRIDSTEP_INVALID, "fixed:2");
    check_fails(model_domain_set_boundary(&domain, "dead,dead,dead", &err), GRIDSTEP_INVALID,
                "axes");
}

static void patterns_land_where_golly_puts_them(void **state)
{
    (void)state;
    static const struct {
        const char *suffix;
        int64_t size[MODEL_AXES], x, y;
    } places[] = {
        {"T0,0", {3, 3}, 0, 0},     {"T10,7", {3, 4}, -1, -2}, {"T10,7", {10, 7}, -5, -3},
        {"T10,7", {11, 1}, -5, -3}, {"T10,7", {0, 0}, -5, -3}, {"P0,7", {100, 3}, -50, -1},
        {"P0,7", {100, 8}, 0, -3},
    };
    for (size_t i = 0; i < BASE_COUNT(places); i++) {
        model_domain domain;
        check_ok(model_domain_parse_suffix(places[i].suffix, &domain, &err));
        const model_box box = model_domain_place(&domain, places[i].size);
        assert_int_equal(box.origin[MODEL_X], places[i].x);
        assert_int_equal(box.origin[MODEL_Y], places[i].y);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_canonical_name),
        cmocka_unit_test(other_rules_are_refused_with_the_reason),
        cmocka_unit_test(only_uniform_dead_boundaries_have_a_suffix),
        cmocka_unit_test(patterns_land_where_golly_puts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
