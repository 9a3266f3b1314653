/* Making a slab, and ending it. */
#include "backends/distributed/slab.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* A device checks only its own rank's slab, and Linux would grant them all and then kill one. */
static bool fits_machine(const slab *s, gridstep_error *err)
{
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const int ranks = s->link->local_ranks;
    const double needed = s->grid_bytes / s->cut.ranks * ranks;
    return ranks == 1 || !device_describe(s->device)->is_cpu || needed <= memory ||
           base_fail(err, GRIDSTEP_NO_MEMORY,
                     "the slabs of this machine's %d ranks need %s of memory, and it has %s", ranks,
                     base_bytes(needed).text, base_bytes(memory).text);
}

bool slab_open(slab *s, gridstep_error *err)
{
    s->rows[SLAB_BODY] = (slab_rows){{slab_body(&s->cut, s->link->rank)}, 1};
    s->fault.field = CORE_NONE;
    const int index = device_in_turn(s->options.device, s->link->local_rank);
    const base_label number = base_label_of("%d", index);
    runtime_options options = s->options;
    if (index >= 0) options.device = number.text;
    return runtime_open_device(&options, &s->device, err) && fits_machine(s, err) &&
           s->methods->make(s, SLAB_BODY, err);
}

/* A round costs a fixed time, most of it waits for the queue, and a hem of 6 K reach rows. Their
 * sum for each step is least where the two are equal. On a thin slab that would be most of the
 * work. */
uint64_t slab_best_round(const slab *s, int reach)
{
    const device_info *info = device_describe(s->device);
    const double fixed_work = (info->is_cpu ? 1.5e6 : 1e7) * (double)info->about.compute_units;
    const uint64_t rows = (uint64_t)slab_rows_length(&s->rows[SLAB_BODY]);
    const uint64_t spread = (uint64_t)BASE_MAX(reach, 1), depth = BASE_MAX(s->depth, 1);
    const double row_work = (double)BASE_MAX(s->work, 1) / (double)rows;
    const uint64_t best = (uint64_t)sqrt(fixed_work / (6 * (double)spread * row_work));
    const uint64_t round = BASE_CLAMP(rows / 8 / spread, 1, BASE_MAX(best + depth / 2, depth));
    return round < depth ? round : round - round % depth;
}

/* The most bytes that a row takes in one trade. */
static uint64_t widest_row(const slab *s)
{
    uint64_t together = 0, alone = 0;
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) {
        if (s->changing >> i & 1) together += s->row_bytes[i];
        alone = BASE_MAX(alone, s->row_bytes[i]);
    }
    return BASE_MAX(together, alone);
}

/* Lists the rows that one rank's hem has of another's body. Without lists, it only counts them. */
static void list_shipments(slab *s, int from, int to)
{
    const slab_rows hem = slab_hem(&s->cut, to);
    const bool is_outgoing = from == s->link->rank;
    for (int i = 0; i < hem.count; i++) {
        const slab_span rows = slab_overlap(hem.spans[i], slab_body(&s->cut, from));
        if (!slab_length(rows)) continue;
        const size_t n = s->parcel_count++;
        if (!s->parcels) continue;
        s->shipments[n] =
            (slab_shipment){slab_place_of(&s->rows[SLAB_HEM], rows.first), slab_length(rows)};
        s->parcels[n] = (gridstep_parcel){NULL, (size_t)slab_length(rows) * widest_row(s),
                                          is_outgoing ? to : from, is_outgoing};
    }
}

static void list_all_shipments(slab *s)
{
    const int own = s->link->rank;
    s->parcel_count = 0;
    for (int peer = 0; peer < s->cut.ranks; peer++) {
        if (peer == own) continue;
        list_shipments(s, peer, own);
        list_shipments(s, own, peer);
    }
}

static bool make_parcels(slab *s, gridstep_error *err)
{
    list_all_shipments(s);
    s->shipments = calloc(s->parcel_count + 1, sizeof *s->shipments);
    s->parcels = calloc(s->parcel_count + 1, sizeof *s->parcels);
    if (!s->shipments || !s->parcels) return base_out_of_memory(err);
    list_all_shipments(s);
    size_t bytes = 0;
    for (size_t i = 0; i < s->parcel_count; i++) bytes += s->parcels[i].size;
    if (!device_pin(s->lane, bytes, &s->room, err)) return false;
    char *at = s->room.bytes;
    for (size_t i = 0; i < s->parcel_count; at += s->parcels[i++].size) s->parcels[i].bytes = at;
    return true;
}

bool slab_set_halo(slab *s, uint64_t round, int64_t halo, gridstep_error *err)
{
    s->cut.halo = halo;
    s->costs = (gridstep_slab_costs){round, (uint64_t)halo};
    s->edges = slab_edges(&s->cut, s->link->rank);
    s->rows[SLAB_HEM] = slab_hem(&s->cut, s->link->rank);
    return !s->edges.count || (device_open_sibling(s->device, &s->lane, err) &&
                               make_parcels(s, err) && s->methods->make(s, SLAB_HEM, err));
}

void slab_destroy(slab *s)
{
    if (!s) return;
    device_unpin(s->lane, s->room);
    free(s->parcels);
    free(s->shipments);
    s->methods->destroy(s);
    device_close(s->lane);
    device_close(s->device);
    free(s);
}
