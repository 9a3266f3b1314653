#include "apps/cli/findings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "apps/cli/figures.h"
#include "base/output.h"

bool cli_take_comparing(gridstep_compare_params *params, int code, const char *value,
                        gridstep_error *err)
{
    if (code == CLI_PICTURE) {

        params->picture = value;
        return base_has_extension(value, ".png")
                   ? base_output_possible(value, err)
                   : base_invalid(err, "'%s' does not end in .png", value);
    }
    char *end;
    const double number = strtod(value, &end);
    *(code == CLI_ATOL ? &params->atol : &params->rtol) = number;
    params->has_tolerance = true;
    return (end != value && !*end && number >= 0 && isfinite(number)) ||
           base_invalid(err, "'%s' is not a number from 0 up, such as 1e-6", value);
}

void cli_add_place(base_text *text, const gridstep_spot *spot)
{
    for (int axis = 0; axis < spot->axes; axis++)
        base_text_add(text, "%s%" PRId64, axis ? ", " : "(", spot->cell[axis]);
    base_text_add(text, ")");
    if (*spot->field) base_text_add(text, " of field '%s'", spot->field);
}

base_label cli_value_text(const gridstep_spot *spot, int side)
{
    const double value = spot->values[side];
    if (isnan(value)) return base_label_of("NaN");
    const bool is_float = spot->types[0] == GRIDSTEP_FLOAT32 && spot->types[1] == GRIDSTEP_FLOAT32;
    return is_float ? cli_exactly_float(value) : cli_exactly(value);
}

base_label cli_count_text(uint64_t cells)
{
    return base_label_of("%" PRIu64 " cell%s", cells, cells == 1 ? " differs" : "s differ");
}

/* JSON has no NaN or infinity, so those are strings. */
static json_t *real_json(double value)
{
    if (isfinite(value)) return json_real(value);
    return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

static json_t *value_json(const gridstep_spot *spot, int side)
{
    return spot->types[side] == GRIDSTEP_UINT8 || spot->types[side] == GRIDSTEP_INT32
               ? json_integer((json_int_t)spot->values[side])
               : real_json(spot->values[side]);
}

json_t *cli_spot_json(const gridstep_spot *spot)
{
    static const char *const lists[] = {"[I]", "[II]", "[III]"};
    if (!spot) return json_pack("{sn sn sn sn}", "field", "cell", "expected", "got");
    return json_pack("{ss? so so so}", "field", *spot->field ? spot->field : NULL, "cell",
                     json_pack(lists[spot->axes - 1], (json_int_t)spot->cell[0],
                               (json_int_t)spot->cell[1], (json_int_t)spot->cell[2]),
                     "expected", value_json(spot, 0), "got", value_json(spot, 1));
}

json_t *cli_comparison_json(const gridstep_comparison *found)
{
    json_t *largest =
        found->largest_at.axes
            ? cli_json_join(json_pack("{so}", "difference", real_json(found->largest)),
                            cli_spot_json(&found->largest_at))
            : json_null();
    return cli_json_join(
        cli_spot_json(found->cells ? &found->first : NULL),
        json_pack("{sI so}", "differing_cells", (json_int_t)found->cells, "largest", largest));
}
