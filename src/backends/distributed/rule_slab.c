/* The slab of a rule. Both pieces are boxes of the whole grid's domain, so they have its kernels
 * and its rim, and the body has its coordinates. */
#include <stdlib.h>
#include <string.h>

#include "backends/dense/bands.h"
#include "backends/distributed/slab.h"
#include "core/bitmap.h"

typedef struct {
    slab base;
    dense_member member;
    dense_config config;
    dense_buffers pieces[SLAB_PIECES];
} rule_slab;

static rule_slab *own(slab *s)
{
    return (rule_slab *)s;
}

static core_box box_of(slab *s, slab_piece piece)
{
    core_box box = core_domain_extent(&own(s)->member.domain, (core_box){0});
    box.origin[CORE_Y] += s->rows[piece].spans[0].first;
    box.size[CORE_Y] = slab_rows_length(&s->rows[piece]);
    return box;
}

static bool make(slab *s, slab_piece piece, gridstep_error *err)
{
    rule_slab *r = own(s);
    if (piece == SLAB_BODY &&
        !dense_config_make(&r->config, &r->member, 1, s->device, &s->options, err))
        return false;
    dense_buffers *bits = &r->pieces[piece];
    const core_box box = box_of(s, piece);
    *bits = dense_buffers_of(&r->config);
    if (!dense_buffers_move(bits, &box, false, err)) return false;
    if (piece == SLAB_HEM) /* building arranges it, and so reads it */
        return device_clear(s->device, bits->stepper.buffers[bits->stepper.current],
                            bits->layout.plan.buffer_bytes, err);
    s->row_bytes[0] = dense_buffers_row_bytes(bits);
    s->changing = 1;
    s->depth = BASE_MAX(bits->layout.plan.depth, r->config.seams.interval);
    s->work = bits->layout.plan.work;
    return true;
}

static bool build(slab *s, slab_piece piece, gridstep_error *err)
{
    return dense_buffers_begin(&own(s)->pieces[piece], err);
}

static bool step(slab *s, slab_piece piece, runtime_run *run, gridstep_error *err)
{
    dense_buffers *bits = &own(s)->pieces[piece];
    const bool enqueued = dense_buffers_enqueue(bits, run->steps, run, err);
    return runtime_stepper_end(&bits->stepper, run, err) && enqueued;
}

static bool open_hem(slab *s, int array, slab_address *address, gridstep_error *err)
{
    dense_plain cells;
    if (!dense_buffers_edit(&own(s)->pieces[SLAB_HEM], &cells, err)) return false;
    *address = (slab_address){cells.buffer, cells.entries->rim[CORE_Y] * s->row_bytes[array]};
    return true;
}

static bool copy(slab *s, slab_piece to, int array, slab_stretch rows, gridstep_error *err)
{
    slab_address hem;
    if (!open_hem(s, array, &hem, err)) return false;
    const dense_band band = {(uint32_t)rows.places[SLAB_BODY], (uint32_t)rows.count, hem.buffer,
                             hem.offset + (uint64_t)rows.places[SLAB_HEM] * s->row_bytes[array]};
    return (to == SLAB_BODY ? dense_buffers_put_band
                            : dense_buffers_get_band)(&own(s)->pieces[SLAB_BODY], band, err);
}

static void destroy(slab *s)
{
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++)
        dense_buffers_close(&own(s)->pieces[piece]);
    dense_config_free(&own(s)->config);
    core_rule_release(own(s)->member.rule);
}

bool slab_of_rule(const slab *like, const char *name, const char *file_text,
                  const core_domain *domain, slab **out, gridstep_error *err)
{
    static const slab_methods methods = {make, build, step, open_hem, copy, destroy};
    rule_slab *r = malloc(sizeof *r);
    if (!r) return base_out_of_memory(err);
    *r = (rule_slab){*like, .member.domain = *domain};
    r->base.methods = &methods;
    *out = &r->base;
    if (!core_rule_remake(name, file_text, file_text ? strlen(file_text) : 0, &r->member.rule, err))
        return false;
    r->base.grid_bytes = 2 * core_bitmap_bytes(core_domain_extent(domain, (core_box){0}),
                                               core_planes_for(r->member.rule->states));
    return true;
}

bool slab_start(slab *s, const core_soup *soup, core_rows cells, core_box box, gridstep_error *err)
{
    dense_buffers *bits = &own(s)->pieces[SLAB_BODY];
    const dense_start start = {*soup, own(s)->member.rule->states, cells,
                               core_box_intersect(box, box_of(s, SLAB_BODY))};
    dense_plain plain;
    return dense_buffers_edit(bits, &plain, err) &&
           dense_plain_start(&bits->ops, plain, 0, 1, &start, err);
}

bool slab_census(slab *s, core_stats *stats, gridstep_error *err)
{
    dense_buffers *bits = &own(s)->pieces[SLAB_BODY];
    dense_plain cells;
    return dense_buffers_plain(bits, &cells, err) &&
           dense_plain_stats(&bits->ops, cells, true, stats, err);
}

bool slab_read_cells(slab *s, core_box box, uint64_t *rows, gridstep_error *err)
{
    dense_buffers *bits = &own(s)->pieces[SLAB_BODY];
    dense_plain cells;
    return dense_buffers_plain(bits, &cells, err) &&
           dense_plain_read(&bits->ops, cells, 0, box, rows, err);
}
