/* What is done to a rule's cells on the device other than stepping them: the kernels of
 * kernels/ops, and transfers. All of it works on the plain layout, and so serves every family. */
#ifndef DENSE_PLAIN_H
#define DENSE_PLAIN_H

#include "backends/dense/halo.h"
#include "core/pattern.h"
#include "runtime/ops.h"

/* `member` in kernels/common/plain.cl, which explains it. */
typedef struct {
    uint64_t start, data;
    int64_t origin[CORE_AXES];
    uint32_t size[CORE_AXES];
    uint32_t pitch, strip_rows, first_piece, parity;
    uint32_t rim[CORE_AXES], shift[CORE_AXES];
} dense_entry;

/* An entry with only its box filled in, and that box again. */
dense_entry dense_entry_of(core_box box);
core_box dense_entry_box(const dense_entry *entry);

/* Members in the plain layout. All is borrowed. */
typedef struct {
    device_buffer buffer, table;
    const dense_entry *entries; /* the table's copy on the host */
    uint32_t count;
    int planes;
} dense_plain;

/* What a member starts as: a soup, unless its threshold is 0, or else the cells in a box. */
typedef struct {
    core_soup soup;
    int states;
    core_rows cells;
    core_box box;
} dense_start;

static inline core_box dense_start_box(const dense_start *start)
{
    return start->soup.threshold ? start->soup.box : start->box;
}

/* Writes every cell of `count` members, from `first` on. */
bool dense_plain_start(runtime_ops *ops, dense_plain to, uint32_t first, uint32_t count,
                       const dense_start *starts, gridstep_error *err);

/* These two write every cell of `to`, and must be given another buffer. */
bool dense_plain_crop(runtime_ops *ops, dense_plain from, dense_plain to, gridstep_error *err);
bool dense_plain_fold(runtime_ops *ops, dense_plain from, device_buffer to, dense_seams seams,
                      gridstep_error *err);

/* Takes a census of each member. The hash is most of the work, and is 0 unless it is asked for. */
bool dense_plain_stats(runtime_ops *ops, dense_plain cells, bool hashes, core_stats *member_stats,
                       gridstep_error *err);

/* Fills `rows` as core_rows does. */
bool dense_plain_read(runtime_ops *ops, dense_plain cells, uint32_t member, core_box box,
                      uint64_t *rows, gridstep_error *err);

#endif
