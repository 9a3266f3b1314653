/* families: the forms of stepping kernel. Each says which devices it suits, plans the launches for
 * a grid, and supplies its source text. Depends on codegen; never calls OpenCL; keeps no state.
 *
 * A family steps its own layout of the cells, and has these kernels. `pitch` is the plan's.
 *   arrange(plain, own, width, height, pitch)    from the layout of kernels/common/plain.cl
 *   restore(own, plain, width, height, pitch)    and back
 *   advance(in, out, scratch, width, height, pitch, strip_rows, steps)
 *   mend(own, width, height, pitch)              only if a plan has mend_interval
 * Sizes are arguments, so one program serves every grid with the same rule and boundaries. */
#ifndef FAMILIES_H
#define FAMILIES_H

#include "codegen/circuit.h"

/* The kernels hold a side's length in 32 bits, with room for a halo. It is Golly's limit too. */
#define FAMILIES_MAX_SIDE INT64_C(2000000000)

/* A periodic width that is a multiple of this wastes nothing in any family. */
enum { FAMILIES_WIDTH_UNIT = 256 };

/* What a device reports. */
typedef struct {
    bool is_cpu;
    bool has_ptx; /* takes NVIDIA's inline assembly */
    uint32_t compute_units;
    size_t largest_group;
    uint64_t local_memory; /* bytes for one work-group */
} families_target;

typedef struct {
    families_target target;
    model_domain domain; /* for its boundaries; an unbounded axis is stepped as a periodic one */
    bool blocked;        /* a launch may take several steps */
    uint32_t strips;     /* how many to cut the grid into; 0 leaves it to the family */
} families_job;

typedef struct {
    uint32_t depth;         /* the steps that a launch takes, if that many are left */
    uint32_t pitch;         /* a row's length, in the family's own unit */
    uint32_t strip_rows;    /* the rows that one worker produces */
    uint32_t mend_interval; /* the most steps between two runs of `mend`; 0 if it needs none */
    size_t groups;          /* of `advance` */
    uint64_t buffer_bytes;  /* for each of the two buffers; the plain layout fits too */
    uint64_t scratch_bytes;
} families_plan;

typedef struct {
    const char *name;
    bool (*suits)(const families_target *target);
    size_t (*group_size)(const families_target *target);
    families_plan (*plan)(const families_job *job, uint32_t width, uint32_t height);
    void (*source)(const families_job *job, const codegen_circuit *circuit, base_text *source);
} families_entry;

/* In order of preference; NULL past the last, which suits every device. */
const families_entry *families_at(size_t index);
const families_entry *families_choose(const families_target *target);

/* The widest logic gate that is one instruction on this device. */
int families_fan_in(const families_target *target);

/* The source of kernels/ops. */
void families_ops_source(size_t group_size, base_text *source);

#endif
