#include "features/periods/shape.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"
#include "core/words.h"

/* With more equally good origins on a torus than this, as in an agar, it is taken not to move. */
enum { MAX_ORIGINS = 8 };

typedef struct {
    int64_t places[MAX_ORIGINS];
    size_t count;
} origins;

static bool add_word(void *context, const core_word *word, gridstep_error *err)
{
    periods_shape *shape = context;
    periods_cell *cells =
        base_grow(shape->cells, &shape->capacity, shape->count + 64, sizeof *cells);
    if (!cells) return base_out_of_memory(err);
    shape->cells = cells;
    for (uint64_t alive = word->alive; alive; alive &= alive - 1) {
        const int i = __builtin_ctzll(alive);
        unsigned state;
        core_word_same_state(word, i, &state);
        cells[shape->count++] = (periods_cell){{word->x + i, word->y}, state};
    }
    return true;
}

/* ---- The origin ---- */

/* Whether moving a pattern along this axis moves its whole future. */
static bool allows_moves(const core_domain *domain, int axis)
{
    for (const core_axis *each = domain->axes; each < domain->axes + CORE_AXES; each++)
        if (each->is_twisted || each->shift) return false;
    return domain->axes[axis].boundary == CORE_UNBOUNDED ||
           domain->axes[axis].boundary == CORE_PERIODIC;
}

static int by_value(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Round a torus a pattern starts after its widest gap, at the line with the most cells. */
static bool find_origins(const periods_shape *shape, int axis, int64_t side, origins *found,
                         gridstep_error *err)
{
    int64_t *lines = malloc(shape->count * sizeof *lines);
    if (!lines) return base_out_of_memory(err);
    for (size_t i = 0; i < shape->count; i++) lines[i] = shape->cells[i].at[axis];
    qsort(lines, shape->count, sizeof *lines, by_value);
    origins best = {0};
    int64_t widest = 0;
    size_t most = 0;
    for (size_t i = 0, end = 0; i < shape->count; i = end) {
        while (end < shape->count && lines[end] == lines[i]) end++;
        const int64_t gap = lines[i] - (i ? lines[i - 1] : lines[shape->count - 1] - side);
        if (gap < widest || (gap == widest && end - i < most)) continue;
        if (gap > widest || end - i > most) best.count = 0;
        widest = gap;
        most = end - i;
        if (best.count++ < MAX_ORIGINS) best.places[best.count - 1] = lines[i];
    }
    free(lines);
    if (best.count <= MAX_ORIGINS) *found = best;
    return true;
}

static periods_cell seen_from(periods_cell cell, const int64_t *origin, const core_domain *domain)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        cell.at[axis] -= origin[axis];
        if (cell.at[axis] < 0) cell.at[axis] += domain->axes[axis].size;
    }
    return cell;
}

/* A sum, so that the order of the cells does not count. */
static uint64_t hash_from(const periods_shape *shape, const int64_t *origin,
                          const core_domain *domain)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const periods_cell cell = seen_from(shape->cells[i], origin, domain);
        hash += XXH3_64bits(&cell, sizeof cell);
    }
    return hash;
}

/* Of several origins, the one with the lowest hash is the same wherever the pattern lies. */
static bool choose_origin(periods_shape *shape, const core_domain *domain, core_box live,
                          gridstep_error *err)
{
    const core_box grid = core_domain_extent(domain, live);
    origins along[CORE_AXES];
    for (int axis = 0; axis < CORE_AXES; axis++) {
        along[axis] = (origins){{grid.origin[axis]}, 1};
        const int64_t side = domain->axes[axis].size;
        if (side && shape->count && allows_moves(domain, axis) &&
            !find_origins(shape, axis, side, &along[axis], err))
            return false;
    }
    for (size_t n = 0; n < along[CORE_X].count * along[CORE_Y].count; n++) {
        const int64_t origin[] = {along[CORE_X].places[n % along[CORE_X].count],
                                  along[CORE_Y].places[n / along[CORE_X].count]};
        const uint64_t hash = hash_from(shape, origin, domain);
        if (n && hash >= shape->hash) continue;
        shape->hash = hash;
        memcpy(shape->origin, origin, sizeof origin);
    }
    return true;
}

/* ---- Shapes ---- */

bool periods_shape_read(gridstep_sim *sim, periods_shape *shape, gridstep_error *err)
{
    const core_domain *domain = &sim->job.domain;
    core_state state;
    *shape = (periods_shape){.cells = shape->cells, .capacity = shape->capacity};
    if (!sim_state(sim, &state, err) ||
        !core_each_word(state.cells, state.live, add_word, shape, err) ||
        !choose_origin(shape, domain, state.live, err))
        return false;
    for (size_t i = 0; i < shape->count; i++) {
        periods_cell *cell = &shape->cells[i];
        *cell = seen_from(*cell, shape->origin, domain);
        for (int axis = 0; axis < CORE_AXES; axis++)
            shape->size[axis] = BASE_MAX(shape->size[axis], cell->at[axis] + 1);
    }
    if (core_rule_alternates(sim->job.rule)) shape->phase = state.step % 2;
    if (core_rule_depends_on_place(sim->job.rule))
        shape->phase |=
            (unsigned)((shape->origin[CORE_X] & 1) * 2 + (shape->origin[CORE_Y] & 1) * 4);
    shape->hash += shape->phase;
    return true;
}

static int by_place(const void *first, const void *second)
{
    const periods_cell *a = first, *b = second;
    const int axis = a->at[CORE_Y] != b->at[CORE_Y] ? CORE_Y : CORE_X;
    return by_value(&a->at[axis], &b->at[axis]);
}

bool periods_shapes_equal(periods_shape *a, periods_shape *b)
{
    if (a->hash != b->hash || a->phase != b->phase || a->count != b->count) return false;
    if (!a->count) return true;
    qsort(a->cells, a->count, sizeof *a->cells, by_place);
    qsort(b->cells, b->count, sizeof *b->cells, by_place);
    return memcmp(a->cells, b->cells, a->count * sizeof *a->cells) == 0;
}

bool periods_is_clear_of_edges(const periods_shape *shape, const core_domain *domain)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const core_axis *own = &domain->axes[axis];
        const bool can_move = allows_moves(domain, axis);
        if (!own->size) continue;
        if (own->outside || shape->size[axis] + 2 > own->size) return false;
        /* A mirror at the edge would show it a cell that is one further in. */
        for (size_t i = 0; !can_move && i < shape->count; i++)
            if (shape->cells[i].at[axis] < 2) return false;
    }
    return true;
}

void periods_shape_free(periods_shape *shape)
{
    free(shape->cells);
    *shape = (periods_shape){0};
}
