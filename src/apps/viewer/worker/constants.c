#include "apps/viewer/worker/constants.h"

#include <stdlib.h>

#include "apps/viewer/worker/arrays.h"
#include "base/error.h"
#include "base/memory.h"

struct viewer_constants {
    char *values[VIEWER_MAX_ARRAYS]; /* NULL for a field */
    uint64_t bytes;
    size_t ref_count;
};

static viewer_constants *hold(viewer_constants *constants)
{
    if (constants) constants->ref_count++;
    return constants;
}

void viewer_constants_release(viewer_constants *constants)
{
    if (!constants || --constants->ref_count) return;
    for (int i = 0; i < VIEWER_MAX_ARRAYS; i++) free(constants->values[i]);
    free(constants);
}

uint64_t viewer_constants_bytes(const viewer_constants *constants)
{
    return constants ? constants->bytes : 0;
}

void viewer_constants_free(viewer_painted_constants *own)
{
    viewer_constants_release(own->original);
    viewer_constants_release(own->present);
}

/* NULL if memory ran out. */
static viewer_constants *read_all(gridstep_sim *sim)
{
    viewer_constants *all = hold(calloc(1, sizeof *all));
    for (uint64_t i = 0; all && i < VIEWER_MAX_ARRAYS; i++) {
        const gridstep_variable v = viewer_array(sim, i);
        if (v.role != GRIDSTEP_CONSTANT) continue;
        all->bytes += v.bytes;
        all->values[i] = base_memory_fits(4 * (double)all->bytes) ? malloc(v.bytes) : NULL;
        if (!all->values[i] ||
            gridstep_sim_get_field(sim, v.name, all->values[i], v.bytes, NULL) != GRIDSTEP_OK) {
            viewer_constants_release(all);
            return NULL;
        }
    }
    return all;
}

bool viewer_constants_begin_edit(viewer_painted_constants *own, gridstep_sim *sim, uint64_t array,
                                 gridstep_error *err)
{
    if (!own->original && !(own->original = read_all(sim)))
        return base_invalid(err, "these constants are too large to paint");
    viewer_constants_release(own->present);
    own->present = NULL;
    own->painted |= UINT64_C(1) << array;
    return true;
}

bool viewer_constants_copy(viewer_painted_constants *own, gridstep_sim *sim, viewer_constants **out)
{
    if (own->original && !own->present) own->present = read_all(sim);
    *out = hold(own->present);
    return *out || !own->original;
}

bool viewer_constants_restore(viewer_painted_constants *own, gridstep_sim *sim,
                              viewer_constants *from, gridstep_error *err)
{
    viewer_constants *now;
    if (!from) from = own->original;
    if (from == own->present) return true;
    viewer_constants_copy(own, sim, &now);
    bool ok = true;
    for (uint64_t i = 0; ok && i < VIEWER_MAX_ARRAYS; i++) {
        const gridstep_variable v = viewer_array(sim, i);
        /* A snapshot takes one that was written for the user's own, so the others are left. */
        if (from->values[i] && !(now && memcmp(now->values[i], from->values[i], v.bytes) == 0))
            ok = gridstep_sim_set_field(sim, v.name, from->values[i], v.bytes, err) == GRIDSTEP_OK;
    }
    viewer_constants_release(now);
    viewer_constants_release(own->present);
    own->present = ok ? hold(from) : NULL;
    return ok;
}

static bool inherit(gridstep_sim *sim, const gridstep_variable *v, const char *original,
                    const char *painted, gridstep_error *err)
{
    const size_t item = viewer_item_size(v);
    char *values = malloc(v->bytes);
    if (!values) return base_out_of_memory(err);
    bool ok = gridstep_sim_get_field(sim, v->name, values, v->bytes, err) == GRIDSTEP_OK;
    for (size_t at = 0; at < v->bytes; at += item)
        if (memcmp(original + at, painted + at, item) != 0) memcpy(values + at, painted + at, item);
    ok = ok && gridstep_sim_set_field(sim, v->name, values, v->bytes, err) == GRIDSTEP_OK &&
         gridstep_sim_recompute(sim, v->name, err) == GRIDSTEP_OK;
    free(values);
    return ok;
}

bool viewer_constants_inherit(viewer_painted_constants *own, gridstep_sim *sim,
                              viewer_painted_constants *old, gridstep_sim *old_sim,
                              gridstep_error *err)
{
    viewer_constants *painted;
    bool ok = viewer_constants_copy(old, old_sim, &painted) || base_out_of_memory(err);
    for (uint64_t i = 0; ok && painted && i < VIEWER_MAX_ARRAYS; i++) {
        const gridstep_variable now = viewer_array(sim, i);
        for (uint64_t j = 0; ok && now.role == GRIDSTEP_CONSTANT && j < VIEWER_MAX_ARRAYS; j++) {
            const gridstep_variable was = viewer_array(old_sim, j);
            if (old->painted >> j & 1 && strcmp(was.name, now.name) == 0 && was.type == now.type &&
                memcmp(was.size, now.size, sizeof was.size) == 0)
                ok = viewer_constants_begin_edit(own, sim, i, err) &&
                     inherit(sim, &now, old->original->values[j], painted->values[j], err);
        }
    }
    viewer_constants_release(painted);
    return ok;
}
