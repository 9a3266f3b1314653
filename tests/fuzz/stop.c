/* A stop condition, for a rule and for a model. One that is accepted can be run. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "gridstep.h"

void fuzz_one(const uint8_t *data, size_t size)
{
    static const char *const inputs[] = {
        "3o!", "params: {k: 2}\nfields: {u: x}\nscalars: {t: 0}\nupdate: u' = k*u; t' = t + 1"};
    char *stop = strndup((const char *)data, size);
    for (int i = 0; i < 2; i++) {
        gridstep_error err = {0};
        gridstep_sim *sim;
        const gridstep_sim_params *params =
            GRIDSTEP_SIM_PARAMS(.text = inputs[i], .size = {5, 5}, .stop = stop,
                                .device = "reference");
        if (gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK)
            REQUIRE(gridstep_sim_step(sim, 3, NULL, NULL, &err) == GRIDSTEP_OK);
        else
            REQUIRE(err.status == GRIDSTEP_INVALID);
        gridstep_sim_destroy(sim);
        gridstep_error_clear(&err);
    }
    free(stop);
}
