/* Palettes are paths through Oklab, Björn Ottosson's perceptual colour space, whose definition
 * gives the two matrices. Lightness changes evenly along them, so their order survives colour
 * blindness and printing in grey. */
#include "formats/colours.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "gridstep.h"

enum { KNOTS = 5 };

/* The strength of a block that has a lone live cell. */
#define DIMMEST (96 / 255.0)

typedef struct {
    double lightness, chroma, hue; /* the last in degrees */
} tone;

struct formats_palette {
    const char *name;
    tone knots[KNOTS]; /* evenly spaced; the first palette has a formula instead */
    bool diverges;
};

// clang-format off
static const formats_palette palettes[] = {
    {"ocean"},
    {"ember", {{.16, .025, 290}, {.365, .135, 320}, {.57, .19, 378}, {.775, .15, 422}, {.98, .06, 465}}},
    {"ice", {{.176, .014, 258}, {.378, .11, 262}, {.58, .13, 246}, {.782, .11, 218}, {.985, .015, 195}}},
    {"moss", {{.17, .015, 200}, {.37, .065, 175}, {.57, .125, 153}, {.77, .17, 133}, {.97, .09, 112}}},
    {"grey", {{0}, {.25}, {.5}, {.75}, {1}}},
    {"paper", {{.98, .008, 90}, {.795, .045, 200}, {.61, .085, 235}, {.425, .11, 258}, {.24, .07, 275}}},
    {"balance", {{.37, .125, 262}, {.67, .115, 243}, {.97}, {.67, .15, 38}, {.37, .135, 20}}, true},
    {"split", {{.91, .075, 205}, {.545, .13, 248}, {.18}, {.545, .16, 38}, {.91, .095, 88}}, true},
};
// clang-format on

const char *gridstep_palette_name(size_t index)
{
    return index < BASE_COUNT(palettes) ? palettes[index].name : NULL;
}

bool formats_find_palette(const char *name, const formats_palette **palette, gridstep_error *err)
{
    base_str names = {""};
    *palette = NULL;
    for (size_t i = 0; name && i < BASE_COUNT(palettes); i++) {
        if (strcmp(name, palettes[i].name) == 0) *palette = &palettes[i];
        names = base_strf("%s%s%s", names.text, i ? ", " : "", palettes[i].name);
    }
    return !name || *palette ||
           base_invalid(err, "there is no palette '%s'; there are %s", base_printable(name).text,
                        names.text);
}

/* ---- Colours ---- */

static const double lab_to_cone_roots[3][3] = {
    {1, 0.3963377774, 0.2158037573},
    {1, -0.1055613458, -0.0638541728},
    {1, -0.0894841775, -1.2914855480},
};

static const double cones_to_linear_rgb[3][3] = {
    {4.0767416621, -3.3077115913, 0.2309699292},
    {-1.2684380046, 2.6097574011, -0.3413193965},
    {-0.0041960863, -0.7034186147, 1.7076147010},
};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static uint8_t encode_srgb(double linear)
{
    const double encoded =
        linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * BASE_CLAMP(encoded, 0, 1));
}

/* The chroma dips around teal, where sRGB has the least to offer. */
static tone ocean_at(double share)
{
    return (tone){0.28 + 0.64 * share, 0.085 + 0.24 * (share - 0.35) * (share - 0.35),
                  275 - 170 * share};
}

/* A grey knot has no hue, and so takes its neighbour's. */
static tone tone_at(const formats_palette *palette, double share)
{
    if (!palette || palette == palettes) return ocean_at(share);
    const int knot = BASE_MIN((int)(share * (KNOTS - 1)), KNOTS - 2);
    const tone a = palette->knots[knot], b = palette->knots[knot + 1];
    const double t = share * (KNOTS - 1) - knot;
    const double from = a.chroma > 0 ? a.hue : b.hue, to = b.chroma > 0 ? b.hue : a.hue;
    return (tone){a.lightness + t * (b.lightness - a.lightness),
                  a.chroma + t * (b.chroma - a.chroma), from + t * (to - from)};
}

void formats_colour(const formats_palette *palette, double share, uint8_t rgb[3])
{
    const tone own = tone_at(palette, share);
    const double hue = own.hue * M_PI / 180;
    const double lab[3] = {own.lightness, own.chroma * cos(hue), own.chroma * sin(hue)};
    double cones[3];
    for (int i = 0; i < 3; i++) cones[i] = pow(dot(lab_to_cone_roots[i], lab), 3);
    for (int i = 0; i < 3; i++) rgb[i] = encode_srgb(dot(cones_to_linear_rgb[i], cones));
}

/* Cells take only the upper half of a palette that diverges, so that the dead are neutral. */
static void cell_colour(const formats_palette *palette, double share, uint8_t rgb[3])
{
    formats_colour(palette, palette->diverges ? (1 + share) / 2 : share, rgb);
}

void formats_state_colour(const formats_palette *palette, const core_rule *rule, unsigned state,
                          uint8_t rgb[3])
{
    const double age = state < 2 ? 0 : (state - 1.5) / (rule->states - 2);
    if (palette)
        cell_colour(palette, state < 2 ? state : 0.8 - 0.6 * age, rgb);
    else if (rule->has_colours)
        memcpy(rgb, rule->colours[state], 3);
    else if (state < 2)
        memset(rgb, state ? 255 : 0, 3);
    else
        formats_colour(NULL, 0.9 - 0.8 * age, rgb);
}

/* ---- Tables ---- */

/* A palette spends more of its colours on the low densities, where most patterns are. */
static uint32_t shade_of(const formats_palette *palette, const core_rule *rule,
                         const core_colours *colours, int density)
{
    const double share = (double)density / CORE_DENSITIES;
    const double strength = DIMMEST + (1 - DIMMEST) * (palette ? sqrt(share) : share);
    if (rule->states > 2) return (uint32_t)lround(strength * CORE_FULL_STRENGTH);
    uint8_t rgb[3];
    if (palette) cell_colour(palette, strength, rgb);
    for (int c = 0; !palette && c < 3; c++) {
        const int dead = core_pixel_part(colours->states[0], c);
        const double mixed = dead + strength * (core_pixel_part(colours->states[1], c) - dead);
        rgb[c] = (uint8_t)(mixed + 0.5 + 1e-9); /* halves go up, whichever way they were rounded */
    }
    return core_pixel_of(rgb);
}

void formats_state_colours(const formats_palette *palette, const core_rule *rule,
                           core_colours *colours)
{
    *colours = (core_colours){0};
    for (int state = 0; state < rule->states; state++) {
        uint8_t rgb[3];
        formats_state_colour(palette, rule, (unsigned)state, rgb);
        colours->states[state] = core_pixel_of(rgb);
    }
    for (int density = 0; density <= CORE_DENSITIES; density++)
        colours->shades[density] = shade_of(palette, rule, colours, density);
}

void formats_levels(const formats_palette *palette, core_palette *levels)
{
    for (int level = 0; level < CORE_LEVELS; level++) {
        uint8_t rgb[3];
        formats_colour(palette, level / (CORE_LEVELS - 1.0), rgb);
        levels->levels[level] = core_pixel_of(rgb);
    }
    levels->levels[CORE_LEVELS] = core_pixel_of((const uint8_t[]){255, 0, 255});
}

bool formats_diverges(const formats_palette *palette)
{
    return palette && palette->diverges;
}
