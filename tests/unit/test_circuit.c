/* The search for circuits, and the proof that guards it. */
#include "check.h"
#include "codegen/circuit.h"

static void life_gets_the_smallest_known_circuits(void **state)
{
    (void)state;
    /* With the line sums, a word takes 2 + 12 / 2 = 8 or 5 + 26 / 2 = 18 operations. */
    const codegen_circuit wide = codegen_search(MODEL_LIFE, 3);
    const codegen_circuit narrow = codegen_search(MODEL_LIFE, 2);
    assert_true(codegen_prove(&wide, MODEL_LIFE) && codegen_prove(&narrow, MODEL_LIFE));
    assert_in_range(codegen_pair_cost(&wide), 1, 12);
    assert_in_range(codegen_pair_cost(&narrow), 1, 26);
    for (int i = CODEGEN_INPUTS; i < narrow.signals; i++)
        assert_int_equal(narrow.gates[i].in[2], CODEGEN_ZERO);
}

static void any_rule_gets_a_small_correct_circuit(void **state)
{
    (void)state;
    model_counts rules[16] = {{0, 0}, {0, 0x1ff}, {0x1fe, 0x1ff}, {0x1fe, 0}, {0xaa, 0xaa}, {0, 1}};
    uint64_t random = check_seed();
    for (size_t i = 6; i < BASE_COUNT(rules); i++)
        rules[i] = (model_counts){(uint16_t)(2 * check_random(&random, 256)),
                                  (uint16_t)check_random(&random, 512)};
    for (size_t i = 0; i < BASE_COUNT(rules); i++) {
        for (int fan_in = 2; fan_in <= 3; fan_in++) {
            const codegen_circuit circuit = codegen_search(rules[i], fan_in);
            if (!codegen_prove(&circuit, rules[i]) || codegen_pair_cost(&circuit) > 90 / fan_in)
                check_fail("%s with %d inputs", model_counts_name(rules[i]).text, fan_in);
        }
    }
}

static void the_proof_refuses_what_is_wrong(void **state)
{
    (void)state;
    const codegen_circuit life = codegen_search(MODEL_LIFE, 3);
    for (int n = 0; n <= 8; n++) {
        model_counts other = MODEL_LIFE;
        other.survival ^= (uint16_t)(1 << n);
        assert_false(codegen_prove(&life, other));
        other = MODEL_LIFE;
        other.birth ^= (uint16_t)(1 << n);
        assert_false(codegen_prove(&life, other));
    }
    codegen_circuit broken = life;
    broken.gates[CODEGEN_INPUTS].in[0] = 200;
    assert_false(codegen_prove(&broken, MODEL_LIFE));
    memset(&broken, 0xff, sizeof broken);
    assert_false(codegen_prove(&broken, MODEL_LIFE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_gets_the_smallest_known_circuits),
        cmocka_unit_test(any_rule_gets_a_small_correct_circuit),
        cmocka_unit_test(the_proof_refuses_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
