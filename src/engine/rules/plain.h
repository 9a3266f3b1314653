/* What is done to a rule's cells on the device other than stepping them: the kernels of
 * kernels/ops, and transfers. All of it works on the plain layout, and so serves every family. */
#ifndef ENGINE_PLAIN_H
#define ENGINE_PLAIN_H

#include "engine/core/ops.h"
#include "engine/rules/seams.h"
#include "model/pattern.h"

/* `member` in kernels/common/plain.cl, which explains it. */
typedef struct {
    uint64_t start, data;
    int64_t origin[MODEL_AXES];
    uint32_t size[MODEL_AXES];
    uint32_t pitch, strip_rows, first_piece, parity;
    uint32_t rim[MODEL_AXES], shift[MODEL_AXES];
} engine_entry;

/* An entry with only its box filled in, and that box again. */
engine_entry engine_entry_of(model_box box);
model_box engine_entry_box(const engine_entry *entry);

/* Members in the plain layout. All is borrowed. */
typedef struct {
    device_buffer buffer, table;
    const engine_entry *entries; /* the table's copy on the host */
    uint32_t count;
    int planes;
} engine_plain;

/* What a member starts as: a soup, unless its threshold is 0, or else the cells in a box. */
typedef struct {
    model_soup soup;
    int states;
    model_rows cells;
    model_box box;
} engine_start;

static inline model_box engine_start_box(const engine_start *start)
{
    return start->soup.threshold ? start->soup.box : start->box;
}

/* Writes every cell of `count` members, from `first` on. */
bool engine_plain_start(engine_ops *ops, engine_plain to, uint32_t first, uint32_t count,
                        const engine_start *starts, gridstep_error *err);

/* These two write every cell of `to`, and must be given another buffer. */
bool engine_plain_crop(engine_ops *ops, engine_plain from, engine_plain to, gridstep_error *err);
bool engine_plain_fold(engine_ops *ops, engine_plain from, device_buffer to, engine_seams seams,
                       gridstep_error *err);

/* Takes a census of each member. The hash is most of the work, and is 0 unless it is asked for. */
bool engine_plain_census(engine_ops *ops, engine_plain cells, bool hashes, model_census *censuses,
                         gridstep_error *err);

/* Fills `rows` as model_rows does. */
bool engine_plain_read(engine_ops *ops, engine_plain cells, uint32_t member, model_box box,
                       uint64_t *rows, gridstep_error *err);

#endif
