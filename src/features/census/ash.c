#include "features/census/ash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

enum { MAX_SHIP_PERIOD = 128, BUCKETS = 1 << 16, MAX_CLUSTERS = 4 * BUCKETS };

/* Cells that are far from any others, seen from the first of them, and the objects that they are.
 */
typedef struct census_cluster {
    struct census_cluster *next; /* in its bucket */
    census_cells cells;
    uint32_t limit; /* of the steps in which a repeat was looked for */
    census_motion motion;
    gridstep_census_object **objects;
    size_t object_count, object_capacity;
    census_tally *tally; /* that has those */
} cluster;

/* A cluster in a soup. For one that left the box, where and when. */
typedef struct census_find {
    const cluster *cluster;
    core_box box;
    uint32_t step;
} find;

/* ---- Clusters ---- */

static bool add_object(void *user, const char *apgcode)
{
    cluster *own = user;
    gridstep_census_object **objects = (gridstep_census_object **)base_grow(
        (void *)own->objects, &own->object_capacity, own->object_count + 1, sizeof(void *));
    if (objects) own->objects = objects;
    return objects && (objects[own->object_count++] = census_object_named(own->tally, apgcode));
}

static void forget_clusters(census_counter *c)
{
    for (size_t i = 0; c->clusters && i < BUCKETS; i++)
        for (cluster *own; (own = c->clusters[i]); free(own)) {
            c->clusters[i] = own->next;
            census_free_cells(&own->cells);
            free((void *)own->objects);
        }
    c->cluster_count = 0;
}

/* For c->cells, which it moves. NULL if memory ran out. */
static const cluster *look_up(census_counter *c, uint32_t limit)
{
    census_cell *cells = c->cells.cells;
    const size_t count = c->cells.count, bytes = count * sizeof *cells;
    for (size_t i = count; i--;)
        cells[i] = (census_cell){cells[i].x - cells->x, cells[i].y - cells->y};
    cluster **bucket = &c->clusters[XXH3_64bits(cells, bytes) % BUCKETS];
    for (const cluster *own = *bucket; own; own = own->next)
        if (own->cells.count == count && memcmp(own->cells.cells, cells, bytes) == 0 &&
            (own->motion.period ? own->motion.period <= limit : own->limit >= limit))
            return own;
    cluster *own = malloc(sizeof *own);
    if (!own) return NULL;
    *own = (cluster){*bucket, c->cells, limit, .tally = &c->tally};
    c->cells = (census_cells){0};
    const bool ok = census_separate(&(census_separator){c->map, add_object, own}, &own->cells,
                                    limit, &own->motion);
    *bucket = own;
    c->cluster_count++;
    return ok ? own : NULL;
}

/* NULL unless c->cells repeat. */
static const find *add_find(census_counter *c, uint32_t limit, uint32_t step)
{
    const core_box box = census_box_of(&c->cells);
    const cluster *own = c->cells.failed ? NULL : look_up(c, limit);
    find *finds =
        own ? base_grow(c->finds, &c->find_capacity, c->find_count + 1, sizeof *finds) : NULL;
    c->failed |= !finds;
    if (!finds) return NULL;
    c->finds = finds;
    finds[c->find_count] = (find){own, box, step};
    return own->motion.period ? &finds[c->find_count++] : NULL;
}

/* ---- Spaceships ---- */

static double speed_of(const find *ship, int axis)
{
    const census_motion *motion = &ship->cluster->motion;
    return (double)(axis == CORE_X ? motion->shift.x : motion->shift.y) / motion->period;
}

static bool is_leaving(const find *ship, uint32_t side)
{
    for (int axis = 0; axis < CORE_AXES; axis++)
        if ((ship->box.origin[axis] == 0 && speed_of(ship, axis) < 0) ||
            (core_box_end(ship->box, axis) == side && speed_of(ship, axis) > 0))
            return true;
    return false;
}

/* Whether their boxes come near each other from shortly before the second leaves. Until then it
 * was deep in the box, if it existed at all. */
static bool may_collide(const find *a, const find *b)
{
    const double margin = 4, shortly = 32;
    double from = fmax(fmin(a->step, b->step), fmax(a->step, b->step) - shortly), to = INFINITY;
    bool are_parallel = true;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const double closing = speed_of(a, axis) - speed_of(b, axis);
        const double apart = (double)(2 * (b->box.origin[axis] - a->box.origin[axis]) +
                                      b->box.size[axis] - a->box.size[axis]) /
                                 2 +
                             speed_of(a, axis) * a->step - speed_of(b, axis) * b->step;
        const double reach = (double)(a->box.size[axis] + b->box.size[axis]) / 2 + margin;
        are_parallel &= closing == 0;
        if (closing == 0 && fabs(apart) > reach) return false;
        if (closing == 0) continue;
        from = fmax(from, apart / closing - reach / fabs(closing));
        to = fmin(to, apart / closing + reach / fabs(closing));
    }
    return !are_parallel && from <= to;
}

static bool find_ships(census_counter *c, uint32_t side, const uint32_t *result,
                       const uint32_t *output)
{
    for (uint32_t at = result[SOUP_LAST_ESCAPE]; at; at = output[at + ESCAPE_EARLIER]) {
        const uint32_t *escape = output + at;
        c->cells.count = 0;
        for (uint32_t y = 0; y < 32; y++)
            for (uint32_t row = escape[ESCAPE_ROWS + y]; row; row &= row - 1)
                census_add_cell(&c->cells,
                                (census_cell){(int32_t)escape[ESCAPE_X] + __builtin_ctz(row),
                                              (int32_t)(escape[ESCAPE_Y] + y)});
        const find *ship = add_find(c, MAX_SHIP_PERIOD, escape[ESCAPE_STEP]);
        if (!ship || !is_leaving(ship, side)) return false;
        for (const find *other = c->finds; other < ship; other++)
            if (may_collide(other, ship)) return false;
    }
    return true;
}

/* ---- Ash ---- */

/* Two rows above and below, and a word on each side, spare the tests for the box's edge. */
static size_t word_at(uint32_t side, int32_t x, int32_t y)
{
    return (size_t)(y + 2) * (side / 32 + 2) + (size_t)(x + 32) / 32;
}

/* Takes out of the planes the cells that are joined to one by steps of up to two in the envelope.
 */
static void take_cluster(census_counter *c, uint32_t side, census_cell seed)
{
    uint32_t *envelope = c->planes, *live = c->planes + c->plane_words;
    c->cells.count = c->stack.count = 0;
    census_add_cell(&c->stack, seed);
    while (c->stack.count) {
        const census_cell from = c->stack.cells[--c->stack.count];
        const int32_t left = from.x - 2, corner = (left + 32) / 32 * 32 - 32;
        for (int32_t y = from.y - 2; y <= from.y + 2; y++) {
            const size_t at = word_at(side, left, y);
            uint64_t found =
                (envelope[at] | (uint64_t)envelope[at + 1] << 32) & UINT64_C(31) << (left - corner);
            for (; found; found &= found - 1) {
                const int bit = __builtin_ctzll(found);
                const size_t own = at + (size_t)bit / 32;
                const uint32_t mask = UINT32_C(1) << bit % 32;
                census_add_cell(&c->stack, (census_cell){corner + bit, y});
                if (live[own] & mask) census_add_cell(&c->cells, (census_cell){corner + bit, y});
                envelope[own] &= ~mask;
                live[own] &= ~mask;
            }
        }
    }
    c->cells.failed |= c->stack.failed;
    census_sort_cells(&c->cells);
}

static census_cell corner_of(const uint32_t *ash, uint32_t side)
{
    return (census_cell){(int32_t)(ash[ASH_PLACE] * 32 % side),
                         (int32_t)(ash[ASH_PLACE] * 32 / side)};
}

/* Each cluster must repeat where it is, which confirms the kernel's hash cell by cell. */
static bool find_ash(census_counter *c, uint32_t side, const uint32_t *result,
                     const uint32_t *output)
{
    const uint32_t *first = output + result[SOUP_ASH],
                   *end = first + (size_t)ASH_WORDS * result[SOUP_ASH_COUNT];
    for (const uint32_t *ash = first; ash < end; ash += ASH_WORDS) {
        const census_cell corner = corner_of(ash, side);
        const size_t at = word_at(side, corner.x, corner.y);
        c->planes[at] = ash[ASH_ENVELOPE];
        c->planes[c->plane_words + at] = ash[ASH_LIVE];
    }
    bool repeats = true;
    for (const uint32_t *ash = first; ash < end && !c->failed; ash += ASH_WORDS) {
        const census_cell corner = corner_of(ash, side);
        for (const uint32_t *word = &c->planes[word_at(side, corner.x, corner.y)];
             *word && !c->failed;) {
            take_cluster(c, side, (census_cell){corner.x + __builtin_ctz(*word), corner.y});
            if (!c->cells.count && !c->cells.failed) continue;
            const find *own = add_find(c, result[SOUP_PERIOD], 0);
            repeats &= own && !own->cluster->motion.shift.x && !own->cluster->motion.shift.y;
        }
    }
    return repeats;
}

static bool make_room(census_counter *c, uint32_t side)
{
    const size_t words = word_at(side, 0, (int32_t)side + 3);
    if (words > c->plane_words) {
        free(c->planes);
        c->planes = calloc(2 * words, sizeof *c->planes);
        c->plane_words = c->planes ? words : 0;
    }
    if (!c->clusters) c->clusters = (cluster **)calloc(BUCKETS, sizeof(void *));
    if (c->cluster_count > MAX_CLUSTERS) forget_clusters(c);
    c->failed |= !c->planes || !c->clusters;
    return !c->failed;
}

bool census_count_soup(census_counter *c, uint64_t soup, uint32_t side, const uint32_t *result,
                       const uint32_t *output)
{
    c->find_count = 0;
    if (!make_room(c, side) || !find_ships(c, side, result, output) ||
        !find_ash(c, side, result, output) || c->failed)
        return false;
    for (size_t f = 0; f < c->find_count; f++)
        for (size_t i = 0; i < c->finds[f].cluster->object_count; i++)
            census_count(c->finds[f].cluster->objects[i], 1, soup);
    return true;
}

void census_free_counter(census_counter *c)
{
    forget_clusters(c);
    free((void *)c->clusters);
    census_free_tally(&c->tally);
    census_free_cells(&c->cells);
    census_free_cells(&c->stack);
    free(c->planes);
    free(c->finds);
    *c = (census_counter){c->map};
}
