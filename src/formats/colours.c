/* A path through Oklab, Björn Ottosson's perceptual colour space, whose definition gives the two
 * matrices. */
#include "formats/colours.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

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

void formats_colour(double share, uint8_t rgb[3])
{
    /* The chroma dips around teal, where sRGB has the least to offer. */
    const double chroma = 0.085 + 0.24 * (share - 0.35) * (share - 0.35);
    const double hue = (275 - 170 * share) * M_PI / 180;
    const double lab[3] = {0.28 + 0.64 * share, chroma * cos(hue), chroma * sin(hue)};
    double cones[3];
    for (int i = 0; i < 3; i++) cones[i] = pow(dot(lab_to_cone_roots[i], lab), 3);
    for (int i = 0; i < 3; i++) rgb[i] = encode_srgb(dot(cones_to_linear_rgb[i], cones));
}

void formats_state_colour(const model_rule *rule, unsigned state, uint8_t rgb[3])
{
    if (rule->has_colours)
        memcpy(rgb, rule->colours[state], 3);
    else if (state < 2)
        memset(rgb, state ? 255 : 0, 3);
    else
        formats_colour(0.9 - 0.8 * (state - 1.5) / (rule->states - 2), rgb);
}
