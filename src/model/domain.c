#include "model/domain.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

bool model_domain_parse_suffix(const char *text, model_domain *domain, gridstep_error *err)
{
    const int letter = toupper((unsigned char)*text);
    if (letter && strchr("KCS", letter))
        return base_invalid(err, "Klein bottles, cross-surfaces and spheres are not supported");
    if (letter != 'T' && letter != 'P')
        return base_invalid(err, "a grid is written :TW,H for a torus or :PW,H for a plane");
    if (strpbrk(text, "+-")) return base_invalid(err, "shifted tori are not supported");

    uint64_t size[MODEL_AXES] = {0};
    const char *at = text + 1;
    base_scan_unsigned(&at, MODEL_MAX_COORDINATE, &size[MODEL_X]);
    size[MODEL_Y] = size[MODEL_X];
    if (*at == ',') {
        at++;
        base_scan_unsigned(&at, MODEL_MAX_COORDINATE, &size[MODEL_Y]);
    }
    if (*at) return base_invalid(err, "the grid's size is not two whole numbers up to 10^18");

    *domain = (model_domain){0};
    for (int axis = 0; axis < MODEL_AXES; axis++)
        if (size[axis])
            domain->axes[axis] = (model_axis){
                .boundary = letter == 'T' ? MODEL_PERIODIC : MODEL_FIXED,
                .size = (int64_t)size[axis],
            };
    return true;
}

void model_domain_resize(model_domain *domain, const int64_t size[MODEL_AXES])
{
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        model_axis *side = &domain->axes[axis];
        if (side->boundary == MODEL_UNBOUNDED) *side = domain->axes[1 - axis];
        if (side->boundary == MODEL_UNBOUNDED) side->boundary = MODEL_PERIODIC;
        side->size = size[axis];
    }
}

static bool parse_boundary(const char *text, size_t length, model_axis *side, gridstep_error *err)
{
    static const struct {
        const char *name;
        model_boundary boundary;
        unsigned outside;
    } known[] = {
        {"periodic", MODEL_PERIODIC, 0}, {"torus", MODEL_PERIODIC, 0}, {"fixed", MODEL_FIXED, 0},
        {"dead", MODEL_FIXED, 0},        {"fixed:0", MODEL_FIXED, 0},  {"fixed:1", MODEL_FIXED, 1},
    };
    for (size_t i = 0; i < BASE_COUNT(known); i++) {
        if (strlen(known[i].name) != length || strncasecmp(known[i].name, text, length) != 0)
            continue;
        side->boundary = known[i].boundary;
        side->outside = known[i].outside;
        return true;
    }
    return base_invalid(err, "boundary '%.*s' is not supported: use periodic, fixed or fixed:1",
                        (int)length, text);
}

bool model_domain_set_boundary(model_domain *domain, const char *text, gridstep_error *err)
{
    const char *comma = strchr(text, ',');
    if (comma && strchr(comma + 1, ','))
        return base_invalid(err, "boundary '%s' has more than two axes", text);
    const char *names[MODEL_AXES] = {text, comma ? base_skip_blanks(comma + 1) : text};
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        model_axis side = domain->axes[axis];
        if (!parse_boundary(names[axis], strcspn(names[axis], ","), &side, err)) return false;
        if (!side.size) continue;
        if (side.outside && !model_domain_is_finite(domain))
            return base_invalid(err, "fixed:1 beside an unbounded axis has endlessly many cells");
        domain->axes[axis] = side;
    }
    return model_domain_has_bounds(domain) ||
           base_invalid(err, "the unbounded plane has no boundary: give the grid a size too");
}

base_label model_domain_suffix(const model_domain *domain)
{
    const model_axis x = domain->axes[MODEL_X], y = domain->axes[MODEL_Y];
    const bool periodic = x.boundary == MODEL_PERIODIC || y.boundary == MODEL_PERIODIC;
    const bool fixed = x.boundary == MODEL_FIXED || y.boundary == MODEL_FIXED;
    if (periodic == fixed || x.outside || y.outside) return (base_label){""};
    return base_label_of(":%c%" PRId64 ",%" PRId64, periodic ? 'T' : 'P', x.size, y.size);
}

static const char *boundary_name(model_axis side)
{
    if (side.boundary != MODEL_FIXED) return "periodic";
    return side.outside ? "fixed:1" : "fixed";
}

base_label model_domain_boundary_text(const model_domain *domain)
{
    return base_label_of("%s,%s", boundary_name(domain->axes[MODEL_X]),
                         boundary_name(domain->axes[MODEL_Y]));
}

bool model_domain_has_bounds(const model_domain *domain)
{
    return domain->axes[MODEL_X].size || domain->axes[MODEL_Y].size;
}

bool model_domain_is_finite(const model_domain *domain)
{
    return domain->axes[MODEL_X].size && domain->axes[MODEL_Y].size;
}

model_box model_domain_extent(const model_domain *domain, model_box box)
{
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t size = domain->axes[axis].size;
        if (!size) continue;
        box.origin[axis] = -(size / 2);
        box.size[axis] = size;
    }
    return box;
}

model_box model_domain_place(const model_domain *domain, const int64_t size[MODEL_AXES])
{
    bool centred = model_domain_has_bounds(domain);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t room = domain->axes[axis].size;
        if (size[axis] == 0 || (room && size[axis] > room)) centred = false;
    }
    model_box box;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        box.origin[axis] = -((centred ? size[axis] : domain->axes[axis].size) / 2);
        box.size[axis] = size[axis];
    }
    return box;
}
