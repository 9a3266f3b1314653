/* The slab of a rule. Both pieces are boxes of the whole grid's domain, so they have its kernels
 * and its rim, and the body has its coordinates. */
#include <stdlib.h>
#include <string.h>

#include "engine/rules/bands.h"
#include "engine/slabs/slab.h"
#include "model/bitmap.h"

typedef struct {
    slab base;
    engine_member member;
    engine_lineup lineup;
    engine_bits pieces[SLAB_PIECES];
} rule_slab;

static rule_slab *own(slab *s)
{
    return (rule_slab *)s;
}

static model_box box_of(slab *s, slab_piece piece)
{
    model_box box = model_domain_extent(&own(s)->member.domain, (model_box){0});
    box.origin[MODEL_Y] += s->rows[piece].spans[0].first;
    box.size[MODEL_Y] = slab_rows_length(&s->rows[piece]);
    return box;
}

static bool make(slab *s, slab_piece piece, gridstep_error *err)
{
    rule_slab *r = own(s);
    if (piece == SLAB_BODY &&
        !engine_lineup_make(&r->lineup, &r->member, 1, s->device, &s->choices, err))
        return false;
    engine_bits *bits = &r->pieces[piece];
    const model_box box = box_of(s, piece);
    *bits = engine_bits_of(&r->lineup);
    if (!engine_bits_move(bits, &box, false, err)) return false;
    if (piece == SLAB_HEM) /* building arranges it, and so reads it */
        return device_clear(s->device, bits->stepper.buffers[bits->stepper.current],
                            bits->arena.plan.buffer_bytes, err);
    s->row_bytes[0] = engine_bits_row_bytes(bits);
    s->changing = 1;
    s->depth = BASE_MAX(bits->arena.plan.depth, r->lineup.seams.interval);
    s->work = bits->arena.plan.work;
    return true;
}

static bool build(slab *s, slab_piece piece, gridstep_error *err)
{
    return engine_bits_begin(&own(s)->pieces[piece], err);
}

static bool step(slab *s, slab_piece piece, engine_run *run, gridstep_error *err)
{
    engine_bits *bits = &own(s)->pieces[piece];
    const bool enqueued = engine_bits_enqueue(bits, run->steps, run, err);
    return engine_stepper_end(&bits->stepper, run, err) && enqueued;
}

static bool open_hem(slab *s, int array, slab_address *address, gridstep_error *err)
{
    engine_plain cells;
    if (!engine_bits_edit(&own(s)->pieces[SLAB_HEM], &cells, err)) return false;
    *address = (slab_address){cells.buffer, cells.entries->rim[MODEL_Y] * s->row_bytes[array]};
    return true;
}

static bool copy(slab *s, slab_piece to, int array, slab_stretch rows, gridstep_error *err)
{
    slab_address hem;
    if (!open_hem(s, array, &hem, err)) return false;
    const engine_band band = {(uint32_t)rows.places[SLAB_BODY], (uint32_t)rows.count, hem.buffer,
                              hem.offset + (uint64_t)rows.places[SLAB_HEM] * s->row_bytes[array]};
    return (to == SLAB_BODY ? engine_bits_put_band
                            : engine_bits_get_band)(&own(s)->pieces[SLAB_BODY], band, err);
}

static void destroy(slab *s)
{
    for (slab_piece piece = 0; piece < SLAB_PIECES; piece++)
        engine_bits_close(&own(s)->pieces[piece]);
    engine_lineup_free(&own(s)->lineup);
    model_rule_release(own(s)->member.rule);
}

bool slab_of_rule(const slab *like, const char *name, const char *file_text,
                  const model_domain *domain, slab **out, gridstep_error *err)
{
    static const slab_methods methods = {make, build, step, open_hem, copy, destroy};
    rule_slab *r = malloc(sizeof *r);
    if (!r) return base_out_of_memory(err);
    *r = (rule_slab){*like, .member.domain = *domain};
    r->base.methods = &methods;
    *out = &r->base;
    if (!model_rule_remake(name, file_text, file_text ? strlen(file_text) : 0, &r->member.rule,
                           err))
        return false;
    r->base.grid_bytes = 2 * model_bitmap_bytes(model_domain_extent(domain, (model_box){0}),
                                                model_planes_for(r->member.rule->states));
    return true;
}

bool slab_start(slab *s, const model_soup *soup, model_rows cells, model_box box,
                gridstep_error *err)
{
    engine_bits *bits = &own(s)->pieces[SLAB_BODY];
    const engine_start start = {*soup, own(s)->member.rule->states, cells,
                                model_box_intersect(box, box_of(s, SLAB_BODY))};
    engine_plain plain;
    return engine_bits_edit(bits, &plain, err) &&
           engine_plain_start(&bits->ops, plain, 0, 1, &start, err);
}

bool slab_census(slab *s, model_census *census, gridstep_error *err)
{
    engine_bits *bits = &own(s)->pieces[SLAB_BODY];
    engine_plain cells;
    return engine_bits_plain(bits, &cells, err) &&
           engine_plain_census(&bits->ops, cells, true, census, err);
}

bool slab_read_cells(slab *s, model_box box, uint64_t *rows, gridstep_error *err)
{
    engine_bits *bits = &own(s)->pieces[SLAB_BODY];
    engine_plain cells;
    return engine_bits_plain(bits, &cells, err) &&
           engine_plain_read(&bits->ops, cells, 0, box, rows, err);
}
