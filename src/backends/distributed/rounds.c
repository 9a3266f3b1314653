/* Steps a slab in rounds, and trades its halos. */
#include <pthread.h>

#include "backends/distributed/slab.h"
#include "base/clock.h"

/* Runs its body with each `array` whose bit is set. */
#define FOR_ARRAYS(mask)                                                                           \
    for (int array = 0; array < CORE_MAX_ARRAYS; array++)                                          \
        if ((mask) >> array & 1)

/* ---- Between the pieces ---- */

/* Copies those of the rows that lie in the body. */
static bool copy_rows(slab *s, slab_piece to, int array, const slab_rows *rows, gridstep_error *err)
{
    for (int i = 0; i < rows->count; i++) {
        const slab_span both = slab_overlap(rows->spans[i], s->rows[SLAB_BODY].spans[0]);
        const slab_stretch stretch = {{slab_place_of(&s->rows[SLAB_BODY], both.first),
                                       slab_place_of(&s->rows[SLAB_HEM], both.first)},
                                      slab_length(both)};
        if (stretch.count && !s->methods->copy(s, to, array, stretch, err)) return false;
    }
    return true;
}

bool slab_mend_edges(slab *s, int array, gridstep_error *err)
{
    return copy_rows(s, SLAB_BODY, array, &s->edges, err);
}

/* ---- Between the ranks ---- */

typedef struct {
    slab *slab;
    uint64_t arrays;
    slab_address addresses[CORE_MAX_ARRAYS];
    bool is_sound; /* or else the device is left alone, and the parcels hold anything */
    bool is_packed;
    bool stops; /* this rank's wish, and then everyone's */
    gridstep_error err;
} trade;

/* Readies the hem for the other queue. */
static bool begin_trade(trade *t, gridstep_error *err)
{
    slab *s = t->slab;
    if (!s->edges.count) return true;
    FOR_ARRAYS (t->arrays)
        if (!copy_rows(s, SLAB_HEM, array, &s->rows[SLAB_HEM], err) ||
            !s->methods->open_hem(s, array, &t->addresses[array], err))
            return false;
    s->reports[SLAB_HEM].finishes++;
    return device_finish(s->device, err);
}

/* Moves the parcels that go one way between the hem and the host. */
static void carry(trade *t, bool is_outgoing)
{
    const slab *s = t->slab;
    for (size_t i = 0; i < s->parcel_count; i++) {
        gridstep_parcel *parcel = &s->parcels[i];
        parcel->size = 0;
        FOR_ARRAYS (t->arrays) {
            const slab_address at = t->addresses[array];
            const uint64_t row = s->row_bytes[array];
            const uint64_t offset = at.offset + (uint64_t)s->shipments[i].place * row;
            const size_t size = (size_t)s->shipments[i].count * row;
            char *bytes = (char *)parcel->bytes + parcel->size;
            parcel->size += size;
            if (!t->is_sound || parcel->is_outgoing != is_outgoing) continue;
            t->is_sound = is_outgoing
                              ? device_read(s->lane, at.buffer, offset, bytes, size, &t->err)
                              : device_write(s->lane, at.buffer, offset, bytes, size, &t->err);
        }
    }
    t->is_packed = true;
}

static void *run_trade(void *context)
{
    trade *t = context;
    slab *s = t->slab;
    const double start = base_now();
    if (!t->is_packed) carry(t, true);
    /* The vote comes first, so that a late neighbour is not waited for with parcels in hand. */
    t->stops = s->link->any(s->link->user, t->stops);
    s->link->trade(s->link->user, s->parcels, s->parcel_count);
    carry(t, false);
    s->costs.transfers += base_now() - start;
    return NULL;
}

/* `ok` tells how all else went. */
static bool end_trade(trade *t, bool ok, gridstep_error *err)
{
    if (ok && t->err.status) ok = base_fail(err, t->err.status, "%s", t->err.message);
    gridstep_error_clear(&t->err);
    return ok;
}

bool slab_fill_hem(slab *s, uint64_t arrays, gridstep_error *err)
{
    bool ok = true;
    FOR_ARRAYS (arrays &(s->changing | s->unchanging)) {
        trade t = {s, UINT64_C(1) << array};
        t.is_sound = ok = ok && begin_trade(&t, err);
        run_trade(&t);
        ok = end_trade(&t, ok, err);
    }
    return ok;
}

/* ---- Rounds ---- */

/* A thin slab is all edges, and then the body only stores it. */
static bool is_stepped(const slab *s, slab_piece piece)
{
    const int64_t edges = slab_rows_length(&s->edges);
    return piece == SLAB_HEM ? edges > 0 : edges < slab_rows_length(&s->rows[SLAB_BODY]);
}

bool slab_prepare(slab *s, gridstep_error *err)
{
    bool ok = slab_fill_hem(s, s->unchanging, err);
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++)
        ok = ok && (!is_stepped(s, piece) || s->methods->build(s, piece, err));
    return ok;
}

static bool step_piece(slab *s, slab_piece piece, uint64_t first_step, uint64_t steps,
                       gridstep_error *err)
{
    s->reports[piece].step = first_step;
    return !is_stepped(s, piece) ||
           s->methods->step(s, piece, &(runtime_run){steps, .report = &s->reports[piece]}, err);
}

static bool step_edges(slab *s, uint64_t first_step, uint64_t steps, gridstep_error *err)
{
    if (!step_piece(s, SLAB_HEM, first_step, steps, err)) return false;
    FOR_ARRAYS (s->changing)
        if (!slab_mend_edges(s, array, err)) return false;
    return true;
}

/* Adds the time since *mark to a cost. */
static void book(double *mark, double *cost)
{
    const double now = base_now();
    *cost += now - *mark;
    *mark = now;
}

/* Only trades, unless t->is_sound. */
static bool take_round(trade *t, uint64_t first_step, uint64_t steps, gridstep_error *err)
{
    slab *s = t->slab;
    const bool works = t->is_sound;
    double mark = base_now();
    bool ok = !works || (t->is_sound = begin_trade(t, err));
    /* On a CPU a copy would wait for a core until the body's launch is over. */
    if (device_describe(s->device)->is_cpu) carry(t, true);
    pthread_t thread;
    const bool is_beside = pthread_create(&thread, NULL, run_trade, t) == 0;
    book(&mark, &s->costs.edges);

    ok = ok && (!works || step_piece(s, SLAB_BODY, first_step, steps, err));
    book(&mark, &s->costs.interior);
    if (is_beside)
        pthread_join(thread, NULL);
    else
        run_trade(t);
    book(&mark, &s->costs.waiting);

    ok = end_trade(t, ok, err) && (!works || step_edges(s, first_step, steps, err));
    book(&mark, &s->costs.edges);
    s->costs.exchanges++;
    return ok;
}

bool slab_step(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err)
{
    bool ok = true;
    for (bool stops = false; !stops && run->done < run->steps;) {
        const uint64_t steps = BASE_MIN(s->costs.steps_per_exchange, run->steps - run->done);
        trade t = {s, s->changing, .is_sound = ok && s->fault.field == CORE_NONE};
        t.stops = !t.is_sound || (run->on_progress && !run->on_progress(run->user, run->done));
        ok &= take_round(&t, first_step + run->done, steps, err);
        run->done += steps;
        stops = t.stops;
    }
    s->reports[SLAB_BODY].finishes++;
    return ok && device_finish(s->device, err);
}
