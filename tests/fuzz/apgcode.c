/* An apgcode. The code that is written for its cells must give those cells again. */
#include <stdlib.h>
#include <string.h>

#include "features/periods/wechsler.h"
#include "formats/apgcode.h"
#include "fuzz.h"

/* Returns the population, and leaves *code empty if the text is refused. */
static size_t recode(const char *text, const char *rule, periods_code *code)
{
    gridstep_error err = {0};
    gridstep_sim *sim;
    periods_shape shape = {0};
    if (gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.text = text, .rule = rule, .device = "reference"),
                            &sim, &err) == GRIDSTEP_OK) {
        REQUIRE(periods_shape_read(sim, &shape, &err));
        if (shape.count) periods_improve_code(&shape, sim->job.rule->states, code);
    }
    REQUIRE(sim || err.status == GRIDSTEP_INVALID);
    const size_t population = shape.count;
    periods_shape_free(&shape);
    gridstep_sim_destroy(sim);
    gridstep_error_clear(&err);
    return population;
}

void fuzz_one(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {"B3/S23", "B2/S/C3", "B2/S345/C7", "B2/S/C256"};
    char *text = strndup((const char *)data, size);
    for (size_t i = 0; formats_is_apgcode(text) && i < BASE_COUNT(rules); i++) {
        periods_code code = {""}, second = {""};
        const size_t population = recode(text, rules[i], &code);
        if (!code.length) continue;
        char apgcode[PERIODS_APGCODE_SIZE];
        periods_write_apgcode(&code, 1, false, population, apgcode);
        REQUIRE(recode(apgcode, rules[i], &second) == population);
        REQUIRE(strcmp(code.text, second.text) == 0);
    }
    free(text);
}
