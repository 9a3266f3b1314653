#include "sim/transfer_function.h"

#include <math.h>

enum { MAX_CUBE_STATES = 32, ALPHA = 3 };

/* Values within this share of the way from the clear one are clear too, so that rays skip them. */
#define CLEAR_SHARE 0.02

/* The optical depth of a half diagonal of the box, at the values furthest from the clear one. */
#define FULL_DENSITY 18.0

/* Spreads a range over all voxels. */
static core_voxel_scale scale_for(core_type type, const double range[2])
{
    const double base = core_is_real(type) ? 0 : floor(BASE_CLAMP(range[0], -0x1p32, 0x1p32));
    const double low = range[0] - base, high = range[1] - base;
    const int limit = core_voxel_arithmetic(type) == CORE_FLOAT64 ? 1022 : 126;
    int exponent;
    frexp(fmax(fabs(low), fabs(high)), &exponent);
    const double factor = ldexp(1, BASE_CLAMP(-exponent, -limit, limit));
    const double span = high * factor - low * factor;
    return (core_voxel_scale){(int64_t)base, factor, BASE_CLAMP(low * factor, -0x1p100, 0x1p100),
                              span > 0 ? fmin(VOXEL_MAX / span, 0x1p100) : 0};
}

static double between(const double range[2], double share)
{
    return range[0] * (1 - share) + range[1] * share;
}

static void set_colour(volume_scene *scene, int index, core_pixel pixel, double alpha)
{
    for (int c = 0; c < ALPHA; c++)
        scene->colours[index][c] = (float)core_pixel_part(pixel, c) / UINT8_MAX;
    scene->colours[index][ALPHA] = (float)alpha;
}

/* Opacity grows with the distance from the clear value, on both sides of it. */
static void set_translucent(sim_transfer_function *f, const gridstep_view *view, double opacity,
                            const core_palette *palette, volume_scene *scene)
{
    const bool has_zero = f->range[0] <= 0 && f->range[1] >= 0;
    f->level = view->has_level ? view->level : has_zero ? 0 : f->range[f->range[1] < 0];
    const double clear = core_share(f->range, f->level);
    for (int i = 0; i < CORE_LEVELS; i++) {
        const double distance = fabs((i + 0.5) / CORE_LEVELS - clear) / fmax(clear, 1 - clear);
        const double share = fmax(distance - CLEAR_SHARE, 0) / (1 - CLEAR_SHARE);
        set_colour(scene, i, palette->levels[i], opacity * FULL_DENSITY * share * sqrt(share));
    }
}

/* A wave is near 0 in most places, so its surfaces are at half of its height and of its depth. */
static void set_surfaces(sim_transfer_function *f, const gridstep_view *view,
                         const double values[2], const core_palette *palette, volume_scene *scene)
{
    const double reach = fmax(f->range[1], -f->range[0]);
    const bool is_pair = !view->has_level && fmin(f->range[1], -f->range[0]) > reach / 4;
    f->level = view->has_level ? view->level
               : is_pair       ? fmin(f->range[1], -f->range[0]) / 2
                               : between(f->range, 0.5);
    const double levels[] = {is_pair ? -f->level : f->level, f->level};
    for (int i = 0; i < 2; i++) {
        /* A surface at the very end of the values, or past it, is never crossed. */
        const bool is_crossed = levels[i] > values[0] && levels[i] < values[1];
        const double voxel = core_share(values, levels[i]) * VOXEL_MAX;
        scene->levels[i] = is_crossed ? (float)voxel : levels[i] <= values[0] ? -1 : 2 * VOXEL_MAX;
        if (is_crossed)
            set_colour(scene, (int)scene->levels[i] >> VOXEL_COLOUR_SHIFT,
                       palette->levels[core_level(f->range, levels[i])], 1);
    }
}

/* Each state has its own place in the table. */
static void set_cubes(sim_transfer_function *f, const gridstep_view *view, double opacity,
                      double lowest, const core_palette *palette, volume_scene *scene)
{
    const bool is_surface = view->kind == GRIDSTEP_VIEW_SURFACE;
    const double middle = f->range[0] < f->range[1] ? between(f->range, 0.5) : 0.5;
    f->level = view->has_level ? view->level : is_surface ? middle : 0;
    f->scale = (core_voxel_scale){(int64_t)lowest, 1, 0, 1 << VOXEL_COLOUR_SHIFT};
    for (int i = 0; i < CORE_LEVELS; i++) {
        const double state = lowest + i;
        const double alpha = is_surface ? state >= f->level : (state != f->level) * opacity;
        const int shade = f->range[0] < f->range[1] ? core_level(f->range, state) : CORE_LEVELS - 1;
        set_colour(scene, i, palette->levels[shade], fmin(alpha, 1));
    }
}

static void find_clear(volume_scene *scene)
{
    uint32_t first = 0, end;
    while (first < CORE_LEVELS && scene->colours[first][ALPHA] > 0) first++;
    for (end = first; end < CORE_LEVELS && scene->colours[end][ALPHA] == 0;) end++;
    scene->clear[0] = first << VOXEL_COLOUR_SHIFT;
    scene->clear[1] = end << VOXEL_COLOUR_SHIFT;
}

sim_transfer_function sim_choose_transfer_function(const formats_view *view, const double values[2],
                                                   volume_scene *scene)
{
    const gridstep_view *asked = &view->volume;
    const core_type type = core_array_type(view->state.job.model, view->first_field);
    const double opacity = asked->opacity > 0 ? asked->opacity : 1;
    sim_transfer_function f = {.range = {values[0], values[1]}};
    core_settle_range(view->range, formats_diverges(view->palette), f.range);
    core_palette palette;
    formats_levels(view->palette, &palette);
    const double own[] = {values[0] <= values[1] ? values[0] : 0,
                          values[0] <= values[1] ? values[1] : 0};
    if (!core_is_real(type) &&
        fmax(own[1], f.range[1]) - fmin(own[0], f.range[0]) < MAX_CUBE_STATES) {
        f.mode = VOLUME_CUBES;
        set_cubes(&f, asked, opacity, own[0], &palette, scene);
    } else if (asked->kind == GRIDSTEP_VIEW_SURFACE) {
        f.mode = VOLUME_SURFACE;
        f.scale = scale_for(type, own);
        set_surfaces(&f, asked, own, &palette, scene);
    } else {
        f.mode = VOLUME_TRANSLUCENT;
        f.scale = scale_for(type, f.range);
        set_translucent(&f, asked, opacity, &palette, scene);
    }
    set_colour(scene, CORE_LEVELS, palette.levels[CORE_LEVELS],
               f.mode == VOLUME_CUBES ? 1 : 0x1p20);
    find_clear(scene);
    return f;
}
