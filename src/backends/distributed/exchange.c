/* Steps a slab K steps at a time, and exchanges its halos meanwhile. */
#include <pthread.h>

#include "backends/distributed/slab.h"

/* Runs its interior with each `array` whose bit is set. */
#define FOR_ARRAYS(mask)                                                                           \
    for (int array = 0; array < CORE_MAX_ARRAYS; array++)                                          \
        if ((mask) >> array & 1)

/* ---- Between the pieces ---- */

/* Copies those of the rows that lie in the interior, to the piece `to` from the other. */
static bool copy_rows(slab *s, slab_piece to, int array, const slab_rows *rows, gridstep_error *err)
{
    for (int i = 0; i < rows->count; i++) {
        const slab_span both = slab_overlap(rows->spans[i], s->rows[SLAB_INTERIOR].spans[0]);
        if (!slab_length(both)) continue;
        backend_rows boundary;
        if (!s->backend->locate(s->groups[SLAB_BOUNDARY], array, &boundary, err)) return false;
        boundary.offset +=
            (uint64_t)slab_place_of(&s->rows[SLAB_BOUNDARY], both.first) * boundary.row_bytes;
        if (!s->backend->copy_rows(s->groups[SLAB_INTERIOR], array,
                                   slab_place_of(&s->rows[SLAB_INTERIOR], both.first),
                                   slab_length(both), boundary, to == SLAB_INTERIOR, err))
            return false;
    }
    return true;
}

bool slab_copy_edges(slab *s, int array, gridstep_error *err)
{
    return copy_rows(s, SLAB_INTERIOR, array, &s->edges, err);
}

/* ---- Between the ranks ---- */

typedef struct {
    slab *slab;
    uint64_t arrays;
    backend_rows addresses[CORE_MAX_ARRAYS];
    bool is_working; /* or else the device is left alone, and the messages hold anything */
    bool is_packed;
    bool votes, stops; /* this rank's vote, and then the result */
    gridstep_error err;
} exchange;

/* Makes the piece with the halo ready for the halo queue. */
static bool begin_exchange(exchange *x, gridstep_error *err)
{
    slab *s = x->slab;
    if (!s->halo_queue) return true;
    FOR_ARRAYS (x->arrays)
        if (!copy_rows(s, SLAB_BOUNDARY, array, &s->rows[SLAB_BOUNDARY], err) ||
            !s->backend->locate(s->groups[s->with_halo], array, &x->addresses[array], err))
            return false;
    s->reports[SLAB_BOUNDARY].finishes++;
    return device_finish(s->device, err);
}

/* Moves the messages that go one way between the device and the host. */
static void transfer(exchange *x, bool is_outgoing)
{
    const slab *s = x->slab;
    for (size_t i = 0; i < s->message_count; i++) {
        gridstep_message *message = &s->messages[i];
        message->size = 0;
        FOR_ARRAYS (x->arrays) {
            const backend_rows at = x->addresses[array];
            const uint64_t row = s->row_bytes[array];
            const uint64_t offset = at.offset + (uint64_t)s->message_rows[i].place * row;
            const size_t size = (size_t)s->message_rows[i].count * row;
            char *bytes = (char *)message->bytes + message->size;
            message->size += size;
            if (!x->is_working || message->is_outgoing != is_outgoing) continue;
            x->is_working =
                is_outgoing ? device_read(s->halo_queue, at.buffer, offset, bytes, size, &x->err)
                            : device_write(s->halo_queue, at.buffer, offset, bytes, size, &x->err);
        }
    }
    x->is_packed = true;
}

static void *run_exchange(void *context)
{
    exchange *x = context;
    slab *s = x->slab;
    const double start = base_now();
    if (!x->is_packed) transfer(x, true);
    /* The vote comes first, so that a late neighbour is not waited for with messages in hand. */
    if (x->votes) x->stops = s->comm->any(s->comm->user, x->stops);
    s->comm->exchange(s->comm->user, s->messages, s->message_count);
    transfer(x, false);
    s->costs.transfers += base_now() - start;
    return NULL;
}

/* `ok` is false if something else has failed, whose error then stands. */
static bool end_exchange(exchange *x, bool ok, gridstep_error *err)
{
    if (ok && x->err.status) ok = base_fail(err, x->err.status, "%s", x->err.message);
    gridstep_error_clear(&x->err);
    return ok;
}

bool slab_exchange(slab *s, uint64_t arrays, bool ok, gridstep_error *err)
{
    exchange x = {s, arrays};
    x.is_working = ok = ok && begin_exchange(&x, err);
    run_exchange(&x);
    return end_exchange(&x, ok, err);
}

bool slab_fill_halos(slab *s, uint64_t arrays, gridstep_error *err)
{
    bool ok = true;
    FOR_ARRAYS (arrays &(s->changing | s->unchanging))
        ok = slab_exchange(s, UINT64_C(1) << array, ok, err);
    return ok;
}

/* ---- Stepping ---- */

/* A thin slab is all edges, and then the interior only stores it. */
static bool is_stepped(const slab *s, slab_piece piece)
{
    const int64_t edges = slab_rows_length(&s->edges);
    return piece == SLAB_BOUNDARY ? edges > 0 : edges < slab_rows_length(&s->rows[SLAB_INTERIOR]);
}

bool slab_prepare(slab *s, gridstep_error *err)
{
    if (s->pass_reach)
        return slab_fill_halos(s, UINT64_MAX >> (CORE_MAX_ARRAYS - s->job.model->array_count),
                               err) &&
               s->backend->passes->begin(s->groups[SLAB_INTERIOR], NULL, 0, err);
    bool ok = slab_fill_halos(s, s->unchanging, err);
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++)
        ok = ok && (!is_stepped(s, piece) || slab_step_piece(s, piece, 0, 0, err));
    return ok;
}

static bool step_piece(slab *s, slab_piece piece, uint64_t first_step, uint64_t steps,
                       gridstep_error *err)
{
    return !is_stepped(s, piece) || slab_step_piece(s, piece, first_step, steps, err);
}

static bool step_edges(slab *s, uint64_t first_step, uint64_t steps, gridstep_error *err)
{
    if (!step_piece(s, SLAB_BOUNDARY, first_step, steps, err)) return false;
    FOR_ARRAYS (s->changing)
        if (!slab_copy_edges(s, array, err)) return false;
    return true;
}

/* A rank that has stopped working only takes part in the exchange. */
static bool step_and_exchange(exchange *x, uint64_t first_step, uint64_t steps, gridstep_error *err)
{
    slab *s = x->slab;
    const bool works = x->is_working;
    double mark = base_now();
    bool ok = !works || (x->is_working = begin_exchange(x, err));
    /* On a CPU a copy would wait for a core until the interior's launch is over. */
    if (device_describe(s->device)->is_cpu) transfer(x, true);
    pthread_t thread;
    const bool is_beside = pthread_create(&thread, NULL, run_exchange, x) == 0;
    slab_add_time(&mark, &s->costs.edges);

    ok = ok && (!works || step_piece(s, SLAB_INTERIOR, first_step, steps, err));
    slab_add_time(&mark, &s->costs.interior);
    if (is_beside)
        pthread_join(thread, NULL);
    else
        run_exchange(x);
    slab_add_time(&mark, &s->costs.waiting);

    ok = end_exchange(x, ok, err) && (!works || step_edges(s, first_step, steps, err));
    slab_add_time(&mark, &s->costs.edges);
    s->costs.exchanges++;
    return ok;
}

bool slab_step(slab *s, uint64_t first_step, runtime_run *run, gridstep_error *err)
{
    bool ok = true;
    for (bool stops = false; !stops && run->done < run->steps;) {
        const uint64_t steps = BASE_MIN(s->costs.steps_per_exchange, run->steps - run->done);
        exchange x = {s, s->changing, .is_working = ok && !s->nonfinite.stats.has_nonfinite,
                      .votes = true};
        x.stops = !x.is_working || (run->on_progress && !run->on_progress(run->user, run->done));
        ok &= step_and_exchange(&x, first_step + run->done, steps, err);
        run->done += steps;
        stops = x.stops;
    }
    s->reports[SLAB_INTERIOR].finishes++;
    return ok && device_finish(s->device, err);
}
