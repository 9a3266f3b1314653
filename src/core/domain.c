#include "core/domain.h"

#include <inttypes.h>
#include <string.h>

#include "base/c_locale.h"

enum { MAX_OUTSIDE = 255 };

/* One number of a suffix, such as "30*+1". Its marks describe the edges that are this long, which
 * are the ends of the other axis. */
typedef struct {
    uint64_t size;
    bool is_twisted;
    int64_t shift;
} suffix_side;

static bool scan_mark(const char **at, char mark)
{
    *at = base_skip_blanks(*at);
    if (**at != mark) return false;
    *at = base_skip_blanks(*at + 1);
    return true;
}

static void scan_side(const char **at, suffix_side *side)
{
    base_scan_unsigned(at, CORE_MAX_COORDINATE, &side->size);
    side->is_twisted = scan_mark(at, '*');
    if (**at == '+' || **at == '-') base_scan_signed(at, CORE_MAX_COORDINATE, &side->shift);
    if (side->size) side->shift %= (int64_t)side->size;
}

/* Why these sides do not make this kind of grid, or NULL if they do. */
static const char *suffix_error(int letter, suffix_side width, suffix_side height)
{
    const bool is_shifted = width.shift || height.shift, is_finite = width.size && height.size;
    if (letter != 'K' && (width.is_twisted || height.is_twisted))
        return "only a Klein bottle (:K) has a side marked *";
    if (width.is_twisted && height.is_twisted)
        return "a Klein bottle has one twisted side; with two it is a cross-surface (:C)";
    if (is_shifted && letter != 'T' && letter != 'K')
        return "only a torus or a Klein bottle can be shifted";
    if (width.shift && height.shift) return "only one side can be shifted";
    if (!is_finite && is_shifted) return "a grid with an infinite side cannot be shifted";
    if (!is_finite && letter != 'T' && letter != 'P')
        return "only a torus or a plane can have an infinite side";
    if (letter == 'K' && (width.is_twisted ? height.shift : width.shift))
        return "a Klein bottle's shift must be on its twisted side";
    if (letter == 'S' && width.size != height.size) return "a sphere has one size, as in :S100";
    return NULL;
}

static int64_t signed_shift(const core_domain *domain, int axis)
{
    const core_axis side = domain->axes[axis];
    return side.is_backward ? side.shift - domain->axes[1 - axis].size : side.shift;
}

/* Normalises signed shifts. As in Golly, any shift of a twisted edge becomes 1 if the edge's
 * length is even, and 0 if it is odd. */
static void reduce_shifts(core_domain *domain)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        core_axis *side = &domain->axes[axis];
        const int64_t length = domain->axes[1 - axis].size;
        if (!side->shift) continue;
        side->shift %= length;
        if (side->is_twisted) side->shift = side->shift && length % 2 == 0;
        side->is_backward = side->shift < 0;
        if (side->is_backward) side->shift += length;
    }
}

bool core_domain_parse_suffix(const char *text, core_domain *domain, gridstep_error *err)
{
    const char *at = base_skip_blanks(text);
    const char letter = base_toupper(*at);
    if (!letter || !strchr("PTKCS", letter))
        return base_invalid(err, "a grid is written :PW,H (plane), :TW,H (torus), :KW*,H (Klein "
                                 "bottle), :CW,H (cross-surface) or :SW (sphere)");
    at = base_skip_blanks(at + 1);
    suffix_side sides[CORE_AXES] = {0};
    scan_side(&at, &sides[CORE_X]);
    sides[CORE_Y].size = sides[CORE_X].size;
    if (scan_mark(&at, ',')) scan_side(&at, &sides[CORE_Y]);
    if (*base_skip_blanks(at))
        return base_invalid(err, "the grid's size is not two whole numbers up to 10^18");
    if (letter == 'K' && !sides[CORE_X].is_twisted) sides[CORE_Y].is_twisted = true;
    const char *error = suffix_error(letter, sides[CORE_X], sides[CORE_Y]);
    if (error) return base_invalid(err, "%s", error);

    const core_boundary joined = letter == 'S' ? CORE_SPHERE : CORE_PERIODIC;
    *domain = (core_domain){0};
    for (int axis = 0; axis < CORE_AXES; axis++)
        if (sides[axis].size)
            domain->axes[axis] = (core_axis){
                .boundary = letter == 'P' ? CORE_FIXED : joined,
                .size = (int64_t)sides[axis].size,
                .is_twisted = letter == 'C' || sides[1 - axis].is_twisted,
                .shift = sides[1 - axis].shift,
            };
    reduce_shifts(domain);
    return true;
}

void core_domain_resize(core_domain *domain, const int64_t size[CORE_AXES])
{
    const core_domain old = *domain;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        core_axis *side = &domain->axes[axis];
        side->shift = signed_shift(&old, axis);
        if (side->boundary == CORE_UNBOUNDED) *side = domain->axes[1 - axis];
        if (side->boundary == CORE_UNBOUNDED) side->boundary = CORE_PERIODIC;
        side->size = size[axis];
    }
    reduce_shifts(domain);
}

/* The first name of each boundary is the one that is printed. */
static const struct {
    const char *name;
    core_boundary boundary;
} boundaries[] = {
    {"periodic", CORE_PERIODIC}, {"torus", CORE_PERIODIC},  {"fixed", CORE_FIXED},
    {"dead", CORE_FIXED},        {"nearest", CORE_NEAREST}, {"reflect", CORE_REFLECT},
};

/* Reads as far as the next comma. */
static bool parse_boundary(const char *text, core_axis *side, gridstep_error *err)
{
    text = base_skip_blanks(text);
    for (size_t i = 0; i < BASE_COUNT(boundaries); i++) {
        const size_t length = strlen(boundaries[i].name);
        if (base_strncasecmp(boundaries[i].name, text, length) != 0) continue;
        const char *at = text + length;
        uint64_t outside = 0;
        if (strcmp(boundaries[i].name, "fixed") == 0 && scan_mark(&at, ':') &&
            !base_scan_unsigned(&at, MAX_OUTSIDE, &outside))
            break;
        if (!scan_mark(&at, ',') && *at) break;
        *side = (core_axis){boundaries[i].boundary, side->size, .outside = (unsigned)outside};
        return true;
    }
    return base_invalid(err,
                        "boundary '%.*s' is not supported: use periodic, nearest, reflect, fixed, "
                        "or fixed:V with a state of the rule",
                        (int)strcspn(text, ","), text);
}

bool core_domain_set_boundary(core_domain *domain, const char *text, gridstep_error *err)
{
    const char *comma = strchr(text, ',');
    if (comma && strchr(comma + 1, ','))
        return base_invalid(err, "boundary '%s' has more than two axes", text);
    const char *names[CORE_AXES] = {text, comma ? comma + 1 : text};
    for (int axis = 0; axis < CORE_AXES; axis++) {
        core_axis side = domain->axes[axis];
        if (!parse_boundary(names[axis], &side, err)) return false;
        if (!side.size) continue;
        if (side.outside && !core_domain_is_finite(domain))
            return base_invalid(err, "fixed:%u beside an unbounded axis has endlessly many cells",
                                side.outside);
        domain->axes[axis] = side;
    }
    return core_domain_has_bounds(domain) ||
           base_invalid(err, "the unbounded plane has no boundary: give the grid a size too");
}

static base_str side_text(int64_t size, bool is_twisted, int64_t shift)
{
    const base_str text = base_strf("%" PRId64 "%s", size, is_twisted ? "*" : "");
    return shift ? base_strf("%s%+" PRId64, text.text, shift) : text;
}

base_str core_domain_suffix(const core_domain *domain)
{
    const core_axis x = domain->axes[CORE_X], y = domain->axes[CORE_Y];
    const core_boundary boundary = x.size ? x.boundary : y.boundary;
    if (boundary == CORE_SPHERE) return base_strf(":S%" PRId64, x.size);
    if ((boundary != CORE_PERIODIC && boundary != CORE_FIXED) ||
        (y.size && y.boundary != boundary) || x.outside || y.outside)
        return (base_str){""};
    const int twists = x.is_twisted + y.is_twisted;
    return base_strf(
        ":%c%s,%s", boundary == CORE_FIXED ? 'P' : "TKC"[twists],
        side_text(x.size, twists == 1 && y.is_twisted, signed_shift(domain, CORE_Y)).text,
        side_text(y.size, twists == 1 && x.is_twisted, signed_shift(domain, CORE_X)).text);
}

static base_str boundary_name(core_axis side)
{
    if (side.outside) return base_strf("fixed:%u", side.outside);
    for (size_t i = 0; i < BASE_COUNT(boundaries); i++)
        if (boundaries[i].boundary == side.boundary) return base_strf("%s", boundaries[i].name);
    return (base_str){"periodic"};
}

base_str core_domain_boundary_text(const core_domain *domain)
{
    return base_strf("%s,%s", boundary_name(domain->axes[CORE_X]).text,
                     boundary_name(domain->axes[CORE_Y]).text);
}

bool core_domain_is_warped(const core_domain *domain)
{
    const core_axis x = domain->axes[CORE_X], y = domain->axes[CORE_Y];
    return x.boundary == CORE_SPHERE || x.is_twisted || y.is_twisted || x.shift || y.shift;
}

bool core_domain_has_bounds(const core_domain *domain)
{
    return domain->axes[CORE_X].size || domain->axes[CORE_Y].size;
}

bool core_domain_is_finite(const core_domain *domain)
{
    return domain->axes[CORE_X].size && domain->axes[CORE_Y].size;
}

core_box core_domain_extent(const core_domain *domain, core_box box)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t size = domain->axes[axis].size;
        if (!size) continue;
        box.origin[axis] = -(size / 2);
        box.size[axis] = size;
    }
    return box;
}

core_box core_domain_place(const core_domain *domain, const int64_t size[CORE_AXES])
{
    bool centred = core_domain_has_bounds(domain);
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t room = domain->axes[axis].size;
        if (size[axis] == 0 || (room && size[axis] > room)) centred = false;
    }
    core_box box;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        box.origin[axis] = -((centred ? size[axis] : domain->axes[axis].size) / 2);
        box.size[axis] = size[axis];
    }
    return box;
}
