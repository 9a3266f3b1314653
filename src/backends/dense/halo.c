#include "backends/dense/halo.h"

static bool needs_halo(core_axis side)
{
    return side.boundary > CORE_FIXED || side.is_twisted || side.shift;
}

static dense_boundary kind_of(core_axis side, int radius)
{
    switch (side.boundary) {
    case CORE_NEAREST: return radius == 1 ? DENSE_MIRROR : DENSE_CLAMP;
    case CORE_REFLECT: return DENSE_REFLECT;
    case CORE_SPHERE: return DENSE_SPHERE;
    default: return side.is_twisted ? DENSE_TWIST : DENSE_WRAP;
    }
}

static bool lasts(dense_boundary kind, int axis, unsigned symmetries)
{
    static const unsigned mirrors[] = {CORE_MIRROR_X, CORE_MIRROR_Y};
    switch (kind) {
    case DENSE_WRAP: return true;
    case DENSE_TWIST: return symmetries & mirrors[1 - axis];
    case DENSE_CLAMP: return false;
    case DENSE_SPHERE: return symmetries & CORE_QUARTER_TURN;
    default: return symmetries & mirrors[axis];
    }
}

dense_halo dense_halo_of(const core_domain *domain, int radius, unsigned symmetries)
{
    /* A wide halo is filled less often, but on a small grid it would be most of the work. */
    const int64_t longest = BASE_MAX(domain->axes[CORE_X].size, domain->axes[CORE_Y].size);
    const int width = longest < 256 ? 16 : longest < 1024 ? 32 : 64;
    dense_halo halo_plan = {0};
    bool is_lasting = true;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        halo_plan.kinds[axis] = kind_of(domain->axes[axis], radius);
        is_lasting &= lasts(halo_plan.kinds[axis], axis, symmetries);
    }
    for (int axis = 0; axis < CORE_AXES; axis++) {
        if (!needs_halo(domain->axes[axis])) continue;
        halo_plan.interval = is_lasting ? (uint32_t)BASE_MAX(width / radius, 1) : 1;
        halo_plan.width[axis] = halo_plan.interval * (uint32_t)radius;
    }
    return halo_plan;
}

bool dense_same_boundaries(const core_domain *a, const core_domain *b)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const core_axis p = a->axes[axis], q = b->axes[axis];
        if (p.boundary != q.boundary || p.outside != q.outside || p.is_twisted != q.is_twisted ||
            needs_halo(p) != needs_halo(q))
            return false;
    }
    return true;
}
