/* The space that cells live in: for each axis, a size and what lies past its ends. */
#ifndef MODEL_DOMAIN_H
#define MODEL_DOMAIN_H

#include "base/text.h"
#include "model/box.h"

typedef enum {
    MODEL_UNBOUNDED,
    MODEL_PERIODIC,
    MODEL_FIXED,
    MODEL_NEAREST, /* as numpy.pad's "edge" */
    MODEL_REFLECT, /* as its "reflect" */
    MODEL_SPHERE   /* on both axes: the top is joined to the left, and the bottom to the right */
} model_boundary;

typedef struct {
    model_boundary boundary;
    int64_t size;     /* 0 if unbounded */
    unsigned outside; /* the state past a fixed end. Off both axes at once, y's wins */
    /* For a periodic axis, whose other axis has n cells. A cell past an end, at i along the other
     * axis, stands for the one at n - 1 - i - shift if the axis is twisted. If not, it stands for
     * i - shift past the low end and i + shift past the high one. All are taken modulo n. */
    bool is_twisted;
    int64_t shift;    /* from 0 to n - 1 */
    bool is_backward; /* the shift was given, and is written, as shift - n */
} model_axis;

/* {0} is the unbounded plane. */
typedef struct {
    model_axis axes[MODEL_AXES];
} model_domain;

/* Parses what follows the colon in a Golly rule, such as "T100,50". */
bool model_domain_parse_suffix(const char *text, model_domain *domain, gridstep_error *err);

/* Bounds both axes. One that was unbounded takes the other's boundary, or else is periodic. */
void model_domain_resize(model_domain *domain, const int64_t size[MODEL_AXES]);

/* Applies text such as "periodic" or "fixed:1,torus" to the bounded axes, in place of any twist or
 * shift. */
bool model_domain_set_boundary(model_domain *domain, const char *text, gridstep_error *err);

/* Golly's suffix with its colon. Empty for the plane, and for grids that Golly cannot name. */
base_label model_domain_suffix(const model_domain *domain);

/* The boundaries as model_domain_set_boundary takes them. */
base_label model_domain_boundary_text(const model_domain *domain);

/* Whether at least one axis is bounded. */
bool model_domain_has_bounds(const model_domain *domain);

/* Whether both are. */
bool model_domain_is_finite(const model_domain *domain);

/* Whether it is a sphere, or has a twist or a shift. */
bool model_domain_is_warped(const model_domain *domain);

/* The whole grid along bounded axes, and `box` along unbounded ones. */
model_box model_domain_extent(const model_domain *domain, model_box box);

/* Where Golly puts the top left corner of a pattern of this size that has no position. */
model_box model_domain_place(const model_domain *domain, const int64_t size[MODEL_AXES]);

#endif
