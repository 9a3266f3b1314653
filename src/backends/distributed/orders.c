#include "backends/distributed/orders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/distributed/excerpt.h"

static void send(const gridstep_link *link, int to, const void *bytes, size_t size)
{
    if (size) link->trade(link->user, &(gridstep_parcel){(void *)bytes, size, to, true}, 1);
}

static void receive(const gridstep_link *link, int from, void *bytes, size_t size)
{
    if (size) link->trade(link->user, &(gridstep_parcel){bytes, size, from, false}, 1);
}

static size_t bytes_of(core_box box, int planes)
{
    return 8 * core_row_words(box) * (size_t)planes * (size_t)box.size[CORE_Y];
}

/* ---- Obeying ---- */

static bool open_slab(slab_rank *rank, const slab_errand *errand, slab_answer *answer,
                      gridstep_error *err)
{
    const slab_order *order = &errand->order;
    char *recipe = malloc(order->input_size + 1);
    if (!recipe) return base_out_of_memory(err);
    memcpy(recipe, errand->input, order->input_size);
    slab like = {.link = rank->link, .options = rank->options, .cut = order->cut};
    like.options.device = recipe + order->device_at;
    like.options.strategy = order->strategy;
    bool ok;
    if (order->task == SLAB_OPEN_MODEL) {
        ok = slab_of_model(&like, slab_unpack_model(recipe), order->seed, &rank->slab, err);
    } else {
        const char *text = recipe + strlen(recipe) + 1;
        ok = slab_of_rule(&like, recipe, *text ? text : NULL, &order->domain, &rank->slab, err);
    }
    rank->recipe = recipe;
    if (!ok || !slab_open(rank->slab, err)) return false;
    answer->steps = slab_best_round(rank->slab, order->reach);
    answer->is_gpu = device_describe(rank->slab->device)->is_gpu;
    answer->is_bit_portable = rank->slab->is_bit_portable;
    return true;
}

static void close_slab(slab_rank *rank)
{
    slab_destroy(rank->slab);
    free(rank->recipe);
    *rank = (slab_rank){rank->link, rank->options};
}

static bool step(slab *s, const slab_errand *errand, slab_answer *answer, gridstep_error *err)
{
    runtime_run run = errand->run ? *errand->run : (runtime_run){errand->order.steps};
    const bool ok = slab_step(s, errand->order.first_step, &run, err);
    answer->steps = run.done;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a slab is opened before it steps
    answer->fault = s->fault;
    answer->fault_step = s->fault_step;
    return ok;
}

static bool obey(slab_rank *rank, const slab_errand *errand, slab_answer *answer,
                 gridstep_error *err)
{
    const slab_order *o = &errand->order;
    slab *s = rank->slab;
    answer->stats = o->stats;
    switch (o->task) {
    case SLAB_OPEN_RULE:
    case SLAB_OPEN_MODEL: return open_slab(rank, errand, answer, err);
    case SLAB_SET_HALO: return slab_set_halo(s, o->steps, o->cut.halo, err);
    case SLAB_PREPARE: return slab_prepare(s, err);
    case SLAB_STEP: return step(s, errand, answer, err);
    case SLAB_START: return slab_start(s, &o->soup, errand->cells, o->box, err);
    case SLAB_CENSUS: return slab_census(s, &answer->cells, err);
    case SLAB_READ_CELLS: return slab_read_cells(s, o->box, errand->output, err);
    case SLAB_INIT: return slab_init(s, o->array, o->reach > 0, err);
    case SLAB_WRITE: return slab_write(s, o->array, o->values, errand->input, err);
    case SLAB_READ: return slab_read(s, o->array, o->values, errand->output, err);
    case SLAB_FIND_FAULT: return slab_find_fault(s, &answer->fault, err);
    case SLAB_FIND_EXTREMES: return slab_find_extremes(s, o->array, &answer->stats, err);
    case SLAB_ADD_UP: return slab_add_up(s, o->array, &answer->stats, err);
    default: close_slab(rank); return true;
    }
}

/* ---- The other ranks ---- */

typedef struct {
    const gridstep_link *link;
    int planes;
} supply;

static bool ask_for_cells(void *holder, core_box box, uint64_t *rows, gridstep_error *err)
{
    const supply *from = holder;
    bool comes;
    send(from->link, 0, &(slab_answer){box}, sizeof(slab_answer));
    receive(from->link, 0, &comes, sizeof comes);
    if (comes) receive(from->link, 0, rows, bytes_of(box, from->planes));
    return comes || base_fail(err, GRIDSTEP_IO, "rank 0 has no cells to give");
}

static void serve_order(slab_rank *rank, const slab_order *order)
{
    const gridstep_link *link = rank->link;
    /* An order that the ranks obey together has no bytes, and so is never missed. */
    const size_t size = order->input_size + order->output_size;
    void *const room = size ? calloc(size, 1) : NULL, *const bytes = size ? room : &(char){0};
    const bool has_room = bytes != NULL;
    if (order->input_size) send(link, 0, &has_room, sizeof has_room);
    if (has_room) receive(link, 0, bytes, order->input_size);

    const slab_errand errand = {
        *order, bytes, bytes, {ask_for_cells, &(supply){link, order->planes}, order->planes}};
    slab_answer answer = {0};
    gridstep_error err = {0};
    if (has_room ? obey(rank, &errand, &answer, &err) : base_out_of_memory(&err))
        gridstep_error_clear(&err);
    answer.status = err.status;
    if (err.status) snprintf(answer.message, sizeof answer.message, "%s", err.message);
    send(link, 0, &answer, sizeof answer);
    if (!err.status) send(link, 0, bytes, order->output_size);
    gridstep_error_clear(&err);
    free(room);
}

void slab_serve(const gridstep_link *link, runtime_tuning tuning)
{
    slab_rank rank = {link, .options.tuning = tuning};
    for (;;) {
        slab_order order;
        receive(link, 0, &order, sizeof order);
        if (order.task == SLAB_DISMISS) break;
        serve_order(&rank, &order);
    }
    close_slab(&rank);
}

void gridstep_slabs_serve(const gridstep_link *link)
{
    slab_serve(link, (runtime_tuning){0});
}

/* ---- Rank 0 ---- */

void gridstep_slabs_dismiss(const gridstep_link *link)
{
    for (int rank = 1; rank < link->ranks; rank++)
        send(link, rank, &(slab_order){SLAB_DISMISS}, sizeof(slab_order));
}

static void give_order(const gridstep_link *link, int rank, const slab_errand *errand)
{
    bool has_room = false;
    send(link, rank, &errand->order, sizeof errand->order);
    if (errand->order.input_size) receive(link, rank, &has_room, sizeof has_room);
    if (has_room) send(link, rank, errand->input, errand->order.input_size);
}

static bool give_cells(const gridstep_link *link, int rank, core_rows cells, core_box box,
                       gridstep_error *err)
{
    const size_t size = bytes_of(box, cells.planes);
    uint64_t *rows = calloc(size, 1);
    const bool ok = rows ? cells.read(cells.holder, box, rows, err) : base_out_of_memory(err);
    send(link, rank, &ok, sizeof ok);
    if (ok) send(link, rank, rows, size);
    free(rows);
    return ok;
}

/* `ok` tells whether all went well before this rank. */
static bool hear_rank(const gridstep_link *link, int rank, const slab_errand *errand, bool ok,
                      gridstep_error *err)
{
    slab_answer answer;
    for (;;) {
        receive(link, rank, &answer, sizeof answer);
        if (core_box_is_empty(answer.wanted)) break;
        ok &= give_cells(link, rank, errand->cells, answer.wanted, err);
    }
    if (answer.status)
        return ok && base_fail(err, answer.status, "rank %d: %s", rank, answer.message);
    receive(link, rank, errand->output, errand->order.output_size);
    if (errand->hear) errand->hear(errand->context, rank, &answer);
    return ok;
}

bool slab_command(slab_rank *chief, int first_rank, int end_rank, const slab_errand *errand,
                  gridstep_error *err)
{
    const int first_other = BASE_MAX(first_rank, 1);
    for (int rank = first_other; rank < end_rank; rank++) give_order(chief->link, rank, errand);
    slab_answer answer = {0};
    bool ok = first_rank > 0 || obey(chief, errand, &answer, err);
    if (ok && first_rank == 0 && errand->hear) errand->hear(errand->context, 0, &answer);
    for (int rank = first_other; rank < end_rank; rank++)
        ok = hear_rank(chief->link, rank, errand, ok, err);
    return ok;
}
