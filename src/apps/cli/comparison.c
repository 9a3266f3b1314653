#include "apps/cli/comparison.h"
#include "apps/cli/handles.h"

#include <inttypes.h>
#include <math.h>

#include "apps/cli/number_format.h"

void cli_add_place(base_text *text, const gridstep_cell_pair *location)
{
    if (!location->axes) {
        base_text_add(text, "scalar '%s'", location->field);
        return;
    }
    for (int axis = 0; axis < location->axes; axis++)
        base_text_add(text, "%s%" PRId64, axis ? ", " : "(", location->cell[axis]);
    base_text_add(text, ")");
    if (*location->field) base_text_add(text, " of field '%s'", location->field);
}

base_str cli_value_text(const gridstep_cell_pair *location, int side)
{
    const double value = location->values[side];
    if (isnan(value)) return base_strf("NaN");
    const bool is_float =
        location->types[0] == GRIDSTEP_FLOAT32 && location->types[1] == GRIDSTEP_FLOAT32;
    return is_float ? cli_exactly_float(value) : cli_exactly(value);
}

base_str cli_count_text(uint64_t cells)
{
    return base_strf("%" PRIu64 " cell%s", cells, cells == 1 ? " differs" : "s differ");
}

/* JSON has no NaN or infinity, so those are strings. */
static json_t *real_json(double value)
{
    if (isfinite(value)) return json_real(value);
    return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

static json_t *value_json(const gridstep_cell_pair *location, int side)
{
    return !cli_is_real(location->types[side]) ? json_integer((json_int_t)location->values[side])
                                               : real_json(location->values[side]);
}

json_t *cli_location_json(const gridstep_cell_pair *location)
{
    static const char *const lists[] = {"[]", "[I]", "[II]", "[III]"};
    if (!location) return json_pack("{sn sn sn sn}", "field", "cell", "expected", "got");
    return json_pack("{ss? so so so}", "field", *location->field ? location->field : NULL, "cell",
                     json_pack(lists[location->axes], (json_int_t)location->cell[0],
                               (json_int_t)location->cell[1], (json_int_t)location->cell[2]),
                     "expected", value_json(location, 0), "got", value_json(location, 1));
}

json_t *cli_comparison_json(const gridstep_comparison *found)
{
    json_t *largest =
        cli_has_difference(found)
            ? cli_json_join(json_pack("{so}", "difference", real_json(found->largest)),
                            cli_location_json(&found->largest_at))
            : json_null();
    return cli_json_join(
        cli_location_json(found->cells ? &found->first : NULL),
        json_pack("{sI so}", "differing_cells", (json_int_t)found->cells, "largest", largest));
}
