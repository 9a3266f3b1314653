/* The space that cells live in: for each axis, a size and what lies past its ends. */
#ifndef CORE_DOMAIN_H
#define CORE_DOMAIN_H

#include "base/text.h"
#include "core/box.h"

typedef enum {
    CORE_UNBOUNDED,
    CORE_PERIODIC,
    CORE_FIXED,
    CORE_NEAREST, /* as numpy.pad's "edge" */
    CORE_REFLECT, /* as numpy.pad's "reflect" */
    CORE_SPHERE   /* on both axes: the top is joined to the left, and the bottom to the right */
} core_boundary;

typedef struct {
    core_boundary boundary;
    int64_t size;     /* 0 if unbounded */
    unsigned outside; /* the state past a fixed end. Off both axes at once, y's wins */
    /* For a periodic axis, whose other axis has n cells. A cell past an end, at i along the other
     * axis, stands for the one at n - 1 - i - shift if the axis is twisted. If not, it stands for
     * i - shift past the low end and i + shift past the high one. All are taken modulo n. */
    bool is_twisted;
    int64_t shift;    /* from 0 to n - 1 */
    bool is_backward; /* the shift was given, and is written, as shift - n */
} core_axis;

/* {0} is the unbounded plane. */
typedef struct {
    core_axis axes[CORE_AXES];
} core_domain;

/* Parses what follows the colon in a Golly rule, such as "T100,50". */
bool core_domain_parse_suffix(const char *text, core_domain *domain, gridstep_error *err);

/* Bounds both axes. One that was unbounded takes the other's boundary, or else is periodic. */
void core_domain_resize(core_domain *domain, const int64_t size[CORE_AXES]);

/* Applies text such as "periodic" or "fixed:1,torus" to the bounded axes, in place of any twist or
 * shift. */
bool core_domain_set_boundary(core_domain *domain, const char *text, gridstep_error *err);

/* Golly's suffix with its colon. Empty for the plane, and for grids that Golly cannot name. */
base_str core_domain_suffix(const core_domain *domain);

/* The boundaries as core_domain_set_boundary takes them. */
base_str core_domain_boundary_text(const core_domain *domain);

/* Whether at least one axis is bounded. */
bool core_domain_has_bounds(const core_domain *domain);

/* Whether both axes are bounded. */
bool core_domain_is_finite(const core_domain *domain);

/* Whether it is a sphere, or has a twist or a shift. */
bool core_domain_is_warped(const core_domain *domain);

/* The whole grid along bounded axes, and `box` along unbounded ones. */
core_box core_domain_extent(const core_domain *domain, core_box box);

/* Where Golly puts the top left corner of a pattern of this size that has no position. */
core_box core_domain_place(const core_domain *domain, const int64_t size[CORE_AXES]);

#endif
