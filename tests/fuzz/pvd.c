/* A .pvd that a resumed run goes on with. Once it has a new frame, it can be gone on with again. */
#include "base/text.h"
#include "fuzz.h"
#include "gridstep.h"

static bool add_frame(gridstep_sim *sim)
{
    gridstep_error err = {0};
    gridstep_series *series;
    if (gridstep_series_create(sim, "f.pvd", NULL, &series, &err) == GRIDSTEP_OK)
        REQUIRE(gridstep_series_add(series, sim, &err) == GRIDSTEP_OK);
    else
        REQUIRE(err.status == GRIDSTEP_INVALID);
    const bool ok = series != NULL;
    gridstep_series_destroy(series);
    gridstep_error_clear(&err);
    return ok;
}

void fuzz_one(const uint8_t *data, size_t size)
{
    static gridstep_sim *sim;
    if (!sim)
        REQUIRE(!gridstep_sim_create(
                    GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {4, 4}, .device = "reference"),
                    &sim, NULL) &&
                !gridstep_sim_step(sim, 10, NULL, NULL, NULL));
    fuzz_write_file("f.pvd", data, size);
    if (add_frame(sim)) REQUIRE(add_frame(sim));
}
