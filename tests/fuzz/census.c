/* A census's checkpoint. What is loaded must be among its soups, and survive being saved. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "gridstep.h"

enum { SEED = 5 };

static gridstep_census *load(gridstep_census_result *result)
{
    const gridstep_census_params params = {.struct_size = sizeof params, .seed = SEED};
    gridstep_error err = {0};
    gridstep_census *census;
    REQUIRE(gridstep_census_create(&params, &census, &err) == GRIDSTEP_OK);
    if (gridstep_census_load(census, "f", &err) != GRIDSTEP_OK)
        REQUIRE(base_starts_with(err.message, "f"));
    *result = (gridstep_census_result){.struct_size = sizeof *result};
    REQUIRE(gridstep_census_read(census, result, &err) == GRIDSTEP_OK);
    gridstep_error_clear(&err);
    return census;
}

static void check_same(const gridstep_census_result *a, const gridstep_census_result *b)
{
    REQUIRE(a->soups == b->soups && a->object_count == b->object_count &&
            a->unsettled_count == b->unsettled_count);
    for (size_t i = 0; i < a->object_count; i++) {
        const gridstep_census_object *own = &a->objects[i], *other = &b->objects[i];
        REQUIRE(strcmp(own->apgcode, other->apgcode) == 0 && own->count == other->count);
        REQUIRE(own->sample == other->sample && own->sample - SEED < a->soups);
    }
    for (size_t i = 0; i < a->unsettled_count; i++)
        REQUIRE(a->unsettled[i] == b->unsettled[i] && a->unsettled[i] - SEED < a->soups);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    gridstep_census_result first, second;
    fuzz_write_file("f", data, size);
    gridstep_census *census = load(&first);
    if (first.soups) {
        REQUIRE(gridstep_census_save(census, "f", NULL) == GRIDSTEP_OK);
        gridstep_census *again = load(&second);
        check_same(&first, &second);
        gridstep_census_destroy(again);
    }
    gridstep_census_destroy(census);
}
