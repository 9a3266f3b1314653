#include "backends/distributed/requests.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/distributed/pack.h"
#include "backends/distributed/submodel.h"

static void send(const gridstep_comm *comm, int to, const void *bytes, size_t size)
{
    if (size) comm->exchange(comm->user, &(gridstep_message){(void *)bytes, size, to, true}, 1);
}

static void receive(const gridstep_comm *comm, int from, void *bytes, size_t size)
{
    if (size) comm->exchange(comm->user, &(gridstep_message){bytes, size, from, false}, 1);
}

static size_t bytes_of(core_box box, int planes)
{
    return 8 * core_row_words(box) * (size_t)planes * (size_t)box.size[CORE_Y];
}

/* A rule goes as its name and its file's text, and the device's name comes last. */
void *slab_pack_job(const core_job *job, const char *device, slab_request *request)
{
    base_text text = {0};
    if (job->model) {
        text.data = slab_pack_model(job->model, &text.length);
    } else {
        const char *file = job->rule->file_text;
        base_text_add(&text, "%s%c%s%c", job->rule->name, 0, file ? file : "", 0);
    }
    request->is_model = job->model != NULL;
    request->domain = job->domain;
    request->seed = job->seed;
    request->device_at = text.length;
    request->input_size = text.length + strlen(device) + 1;
    char *input = text.data && !text.failed ? realloc(text.data, request->input_size) : NULL;
    if (input)
        memcpy(input + request->device_at, device, strlen(device) + 1);
    else
        free(text.data);
    return input;
}

static bool unpack_job(const slab_request *request, const char *input, core_job *job,
                       gridstep_error *err)
{
    assert(input);
    *job = (core_job){.domain = request->domain, .seed = request->seed};
    if (request->is_model) return slab_unpack_model(input, &job->model, err);
    const char *text = input + strlen(input) + 1;
    return core_rule_deserialise(input, *text ? text : NULL, strlen(text), &job->rule, err);
}

/* ---- Carrying out requests ---- */

static bool open_slab(slab_rank *rank, const slab_call *call, slab_reply *reply,
                      gridstep_error *err)
{
    const slab_request *request = &call->request;
    slab *s = &rank->slab;
    *s = (slab){.comm = rank->comm, .options = rank->options, .partition = request->partition};
    s->options.device = (const char *)call->input + request->device_at;
    s->options.strategy = request->strategy;
    const bool ok = unpack_job(request, call->input, &s->job, err) &&
                    (!request->needs_passes || slab_ensure_passes(s->job.model, err)) &&
                    slab_open(s, err);
    s->options.device = NULL; /* the input does not last */
    if (!ok) return false;
    reply->steps = slab_best_interval(s, request->reach);
    reply->is_gpu = device_describe(s->device)->is_gpu;
    return true;
}

static bool step(slab *s, const slab_call *call, slab_reply *reply, gridstep_error *err)
{
    runtime_run run = call->run ? *call->run : (runtime_run){.steps = call->request.steps};
    const bool ok =
        (s->pass_reach ? slab_step_passes : slab_step)(s, call->request.first_step, &run, err);
    reply->steps = run.done;
    reply->nonfinite = s->nonfinite;
    return ok;
}

static bool carry_out(slab_rank *rank, const slab_call *call, slab_reply *reply,
                      gridstep_error *err)
{
    const slab_request *r = &call->request;
    slab *s = &rank->slab;
    const core_start start = {r->soup, s->job.rule ? s->job.rule->states : 0, call->cells, r->box};
    reply->stats = r->stats;
    switch (r->task) {
    case SLAB_OPEN: return open_slab(rank, call, reply, err);
    case SLAB_SET_HALO: return slab_set_halo(s, r->steps, r->partition.halo, err);
    case SLAB_PREPARE: return slab_prepare(s, err);
    case SLAB_STEP: return step(s, call, reply, err);
    case SLAB_START: return slab_start(s, r->array, &start, r->reach > 0, err);
    case SLAB_READ_CELLS: return slab_read_cells(s, r->box, call->output, err);
    case SLAB_READ: return slab_read(s, r->array, r->values, call->output, err);
    case SLAB_READ_TRACE: return slab_read_trace(s, call->output, err);
    case SLAB_WRITE: return slab_write(s, r->array, r->values, call->input, err);
    case SLAB_REDUCE: return slab_reduce(s, SLAB_INTERIOR, r->array, r->detail, &reply->stats, err);
    case SLAB_SET_PARAMS: return slab_set_params(s, call->input, r->input_size, err);
    default: slab_close(s); return true;
    }
}

/* ---- The other ranks ---- */

typedef struct {
    const gridstep_comm *comm;
    int planes;
} remote_cells;

static bool ask_for_cells(void *owner, core_box box, uint64_t *rows, gridstep_error *err)
{
    const remote_cells *from = owner;
    bool is_coming;
    send(from->comm, 0, &(slab_reply){box}, sizeof(slab_reply));
    receive(from->comm, 0, &is_coming, sizeof is_coming);
    if (is_coming) receive(from->comm, 0, rows, bytes_of(box, from->planes));
    return is_coming || base_fail(err, GRIDSTEP_IO, "rank 0 has no cells to give");
}

static void serve_request(slab_rank *rank, const slab_request *request)
{
    const gridstep_comm *comm = rank->comm;
    /* A request that the ranks carry out together has no bytes, so no rank can miss it. */
    const size_t size = request->input_size + request->output_size;
    void *const room = size ? calloc(size, 1) : NULL, *const bytes = size ? room : &(char){0};
    const bool has_room = bytes != NULL;
    if (request->input_size) send(comm, 0, &has_room, sizeof has_room);
    if (has_room) receive(comm, 0, bytes, request->input_size);

    const slab_call call = {
        *request,
        bytes,
        bytes,
        {ask_for_cells, &(remote_cells){comm, request->planes}, request->planes}};
    slab_reply reply = {0};
    gridstep_error err = {0};
    if (has_room ? carry_out(rank, &call, &reply, &err) : base_out_of_memory(&err))
        gridstep_error_clear(&err);
    reply.status = err.status;
    if (err.status) snprintf(reply.message, sizeof reply.message, "%s", err.message);
    send(comm, 0, &reply, sizeof reply);
    if (!err.status) send(comm, 0, bytes, request->output_size);
    gridstep_error_clear(&err);
    free(room);
}

void slab_serve(const gridstep_comm *comm, runtime_overrides tuning)
{
    slab_rank rank = {comm, .options.tuning = tuning};
    for (;;) {
        slab_request request;
        receive(comm, 0, &request, sizeof request);
        if (request.task == SLAB_DISMISS) break;
        serve_request(&rank, &request);
    }
    slab_close(&rank.slab);
}

void gridstep_comm_serve(const gridstep_comm *comm)
{
    slab_serve(comm, (runtime_overrides){0});
}

/* ---- Rank 0 ---- */

void gridstep_comm_dismiss(const gridstep_comm *comm)
{
    for (int rank = 1; rank < comm->ranks; rank++)
        send(comm, rank, &(slab_request){SLAB_DISMISS}, sizeof(slab_request));
}

static void send_request(const gridstep_comm *comm, int rank, const slab_call *call)
{
    bool has_room = false;
    send(comm, rank, &call->request, sizeof call->request);
    if (call->request.input_size) receive(comm, rank, &has_room, sizeof has_room);
    if (has_room) send(comm, rank, call->input, call->request.input_size);
}

static bool send_cells(const gridstep_comm *comm, int rank, core_rows cells, core_box box,
                       gridstep_error *err)
{
    const size_t size = bytes_of(box, cells.planes);
    uint64_t *rows = calloc(size, 1);
    const bool ok = rows ? cells.read(cells.owner, box, rows, err) : base_out_of_memory(err);
    send(comm, rank, &ok, sizeof ok);
    if (ok) send(comm, rank, rows, size);
    free(rows);
    return ok;
}

/* `ok` is false if an earlier rank has failed, whose error then stands. */
static bool receive_reply(const gridstep_comm *comm, int rank, const slab_call *call, bool ok,
                          gridstep_error *err)
{
    slab_reply reply;
    for (;;) {
        receive(comm, rank, &reply, sizeof reply);
        if (core_box_is_empty(reply.wanted)) break;
        ok &= send_cells(comm, rank, call->cells, reply.wanted, err);
    }
    if (reply.status) return ok && base_fail(err, reply.status, "rank %d: %s", rank, reply.message);
    receive(comm, rank, call->output, call->request.output_size);
    if (call->on_reply) call->on_reply(call->context, rank, &reply);
    return ok;
}

bool slab_send(slab_rank *root, int first_rank, int end_rank, const slab_call *call,
               gridstep_error *err)
{
    const int first_other = BASE_MAX(first_rank, 1);
    for (int rank = first_other; rank < end_rank; rank++) send_request(root->comm, rank, call);
    slab_reply reply = {0};
    bool ok = first_rank > 0 || carry_out(root, call, &reply, err);
    if (ok && first_rank == 0 && call->on_reply) call->on_reply(call->context, 0, &reply);
    for (int rank = first_other; rank < end_rank; rank++)
        ok = receive_reply(root->comm, rank, call, ok, err);
    return ok;
}
