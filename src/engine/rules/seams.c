#include "engine/rules/seams.h"

static bool has_seam(model_axis side)
{
    return side.boundary > MODEL_FIXED || side.is_twisted || side.shift;
}

static engine_seam kind_of(model_axis side, int radius)
{
    switch (side.boundary) {
    case MODEL_NEAREST: return radius == 1 ? ENGINE_MIRROR : ENGINE_CLAMP;
    case MODEL_REFLECT: return ENGINE_REFLECT;
    case MODEL_SPHERE: return ENGINE_SPHERE;
    default: return side.is_twisted ? ENGINE_TWIST : ENGINE_WRAP;
    }
}

static bool lasts(engine_seam kind, int axis, unsigned symmetries)
{
    static const unsigned mirrors[] = {MODEL_MIRROR_X, MODEL_MIRROR_Y};
    switch (kind) {
    case ENGINE_WRAP: return true;
    case ENGINE_TWIST: return symmetries & mirrors[1 - axis];
    case ENGINE_CLAMP: return false;
    case ENGINE_SPHERE: return symmetries & MODEL_QUARTER_TURN;
    default: return symmetries & mirrors[axis];
    }
}

engine_seams engine_seams_of(const model_domain *domain, int radius, unsigned symmetries)
{
    /* A wide rim is filled less often, but on a small grid it would be most of the work. */
    const int64_t longest = BASE_MAX(domain->axes[MODEL_X].size, domain->axes[MODEL_Y].size);
    const int width = longest < 256 ? 16 : longest < 1024 ? 32 : 64;
    engine_seams seams = {0};
    bool is_lasting = true;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        seams.kinds[axis] = kind_of(domain->axes[axis], radius);
        is_lasting &= lasts(seams.kinds[axis], axis, symmetries);
    }
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        if (!has_seam(domain->axes[axis])) continue;
        seams.interval = is_lasting ? (uint32_t)BASE_MAX(width / radius, 1) : 1;
        seams.rim[axis] = seams.interval * (uint32_t)radius;
    }
    return seams;
}

bool engine_same_seams(const model_domain *a, const model_domain *b)
{
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const model_axis p = a->axes[axis], q = b->axes[axis];
        if (p.boundary != q.boundary || p.outside != q.outside || p.is_twisted != q.is_twisted ||
            has_seam(p) != has_seam(q))
            return false;
    }
    return true;
}
