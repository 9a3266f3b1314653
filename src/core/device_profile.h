/* Everything that planning needs to know about a device: what its driver reports, and the constants
 * that were fitted by measurement. It is plain data, so a plan can be made for a device that is not
 * there. device_profile_fit sets every fitted constant.
 *
 * "Work" is the stepper's unit of time: the bytes of a Life grid that take as long to step. */
#ifndef CORE_DEVICE_PROFILE_H
#define CORE_DEVICE_PROFILE_H

#include "gridstep.h"

/* For the kernels in which one thread is a whole work-group. A "cost" is the time of one operation
 * on a 32-byte vector. */
typedef struct {
    /* The bytes of each cache that a kernel may count on. */
    uint64_t l1_bytes;           /* for a box of stencil_box.cl */
    uint64_t l1_row_bytes;       /* for the rows that stencil_ring.cl reads together */
    uint64_t l1_stage_bytes;     /* for those that a stage of stencil_wavefront.cl does */
    uint64_t l1_life_bytes;      /* for the scratch rows of life_cpu.cl */
    uint64_t l2_bytes;           /* for a model's tile */
    uint64_t l2_life_bytes;      /* for each of the two copies of a strip of life_small.cl */
    uint64_t l2_strip_bytes;     /* for a strip of a range or tree rule */
    uint64_t l3_bytes;           /* for the rings of stencil_wavefront.cl */
    uint64_t shared_cache_bytes; /* for all of a model's arrays, on all cores */
    uint64_t cache_line_bytes;   /* in any of them */

    /* The smallest share of a step that is worth waking a thread for. */
    uint64_t thread_life_vectors; /* vectors of life_cpu.cl */
    uint64_t thread_life_bytes;   /* bytes of life_small.cl or life_thin.cl */
    uint64_t thread_strip_cost;   /* the cost of a strip of a range or tree rule */
    uint64_t thread_stencil_work; /* a model's cells times operations, in a launch */
    uint64_t thread_tile_work;    /* work on the plane's tiles, in a round */
    uint64_t thread_tiles;        /* tiles of the plane, for kernels that do not step */
    uint64_t thread_digest_cells; /* cells of a recording's digest */

    /* What a launch of 10 ms or more gets through, if it keeps whole grids in the cache. */
    uint64_t launch_life_work;    /* work, of all threads */
    uint64_t launch_strip_cost;   /* cost, of one thread */
    uint64_t launch_stencil_work; /* a model's work, of one thread */

    double cost_seconds;       /* the time of a cost of 1 */
    double launch_cost;        /* the cost of a launch */
    double shared_launch_cost; /* the extra cost of waking several threads and waiting for them */
    double shared_slowdown;    /* a factor for finding cells in another core's cache */
    double memory_load_cost;   /* operations in the time that a vector takes to come from memory */
    double memory_store_cost;  /* and to go there, past the caches */
    double wide_vector_cost;   /* the cost of an operation on 64 bytes */

    uint64_t life_wide_cells;   /* the shortest row that gains from 64-byte vectors */
    uint64_t life_min_l1_steps; /* with fewer steps in L1, main memory sets the speed */
    uint64_t life_l2_steps;     /* the steps in a launch whose scratch rows are in L2 instead */

    double subnormal_seconds; /* for a vector operation that meets a subnormal number */
    double scaling_seconds;   /* that scaled.cl adds for each product and field of a vector */
} device_cpu_profile;

/* For the kernels with many work-items (lanes) in a work-group. A "unit" is a compute unit. */
typedef struct {
    uint64_t warp_lanes;     /* that issue an instruction together */
    uint64_t issue_lanes;    /* a warp for each of a unit's schedulers */
    uint64_t busy_lanes;     /* that keep a unit busy while others wait for memory */
    uint64_t min_lanes;      /* in a work-group that wastes none */
    uint64_t safe_lanes;     /* in a work-group that any GPU has the registers for */
    uint64_t max_lanes;      /* in a work-group whose lanes need few registers */
    uint64_t life_lanes;     /* in a work-group of life_gpu.cl */
    uint64_t barrier_groups; /* work-groups on a unit that may join a grid barrier */
    uint64_t render_groups;  /* work-groups in a launch that renders */
    uint64_t digest_cells;   /* of a recording's digest, for one lane */

    uint64_t unit_registers;     /* 32-bit registers in a unit */
    uint64_t lane_registers;     /* the most that one lane can have */
    uint64_t shared_registers;   /* of a lane, if three warps are to share a scheduler */
    uint64_t paired_registers;   /* of a lane, if two groups of safe_lanes are to share a unit */
    uint64_t life_registers;     /* of a lane, for the stages of life_gpu.cl */
    uint64_t block_registers;    /* of a lane, for stencil_block.cl */
    uint64_t stream_registers;   /* of a lane, for stencil_gpu.cl */
    uint64_t pipeline_registers; /* of a lane, for stencil_pipeline.cl */

    uint64_t l2_bytes;            /* in each of two buffers that stay on the chip */
    uint64_t unit_l2_bytes;       /* a unit's share of one such buffer */
    uint64_t constant_bytes;      /* of constant memory, for a kernel's tables */
    uint64_t cached_instructions; /* in a loop that the instruction cache holds well */

    double cycles_per_second;
    double bytes_per_cycle;          /* a unit's share of the memory bandwidth */
    double pipeline_bytes_per_cycle; /* the same, as stencil_pipeline.cl reaches it for reading */
    double operations_per_cycle;     /* in a unit */
    double operations_per_byte;      /* in the time that memory takes to move one byte */
    double work_per_cycle;           /* of the whole device */

    /* Times in cycles, for models. */
    double launch_cycles;        /* that the host takes to enqueue a launch */
    double gap_cycles;           /* between two launches that are both in the queue */
    double barrier_cycles;       /* for a grid barrier */
    double max_round_cycles;     /* in a round; past this a launch shares out tasks better */
    double long_launch_cycles;   /* in a launch that keeps whole grids on the chip */
    double task_memory_cycles;   /* to load a task's cells and store them */
    double block_memory_cycles;  /* to load a block of stencil_block.cl and store its tile */
    double plane_l2_cycles;      /* that a plane of stencil_gpu.cl waits for the L2 cache */
    double plane_memory_cycles;  /* that it waits for memory instead */
    double plane_barrier_cycles; /* that it waits at its work-group's barrier */
    double plane_piece_cycles;   /* that each extra store of an unaligned row adds to that */
    double plane_free_pieces;    /* such stores that add nothing */
    double load_l2_cycles;       /* that stencil_pipeline.cl waits for what it has prefetched */
    double load_memory_cycles;   /* that it waits for memory instead */

    /* Times in cycles, for circuits. */
    double life_launch_cycles;    /* the shortest time from one launch to the next */
    double life_round_cycles;     /* to start and end a round of life_gpu.cl */
    double life_pair_cycles;      /* for an operation on two rows, in issue_lanes of life_gpu.cl */
    double tile_operation_cycles; /* for a warp's operation in life_tile.cl */
    double tile_exchange_cycles;  /* for a step's exchange of words, however few */
    double tile_round_cycles;     /* a step's share of a grid barrier or a launch */
    double tile_group_cycles;     /* what each of a unit's work-groups adds to that share */
    double tile_resident_cycles;  /* in a step so short that a unit holds all its groups at once */
    double tile_spill_factor;     /* for a work-group that leaves its lanes short of registers */
    double tile_shuffle_factor;   /* for one whose lanes shuffle */

    uint64_t life_barrier_cells; /* for each unit; on a larger grid a barrier gains nothing */
    uint64_t launch_life_work;   /* in a few milliseconds */

    /* For range and tree rules, in a unit's operations on one word. */
    uint64_t strip_wait_cost;   /* about as long as the wait for a launch */
    uint64_t strip_group_cost;  /* the longest step that is left to one work-group */
    uint64_t launch_strip_cost; /* in a launch that keeps whole grids in one work-group */
} device_gpu_profile;

typedef struct {
    /* ---- Reported by the driver ---- */
    gridstep_device about;
    bool is_cpu, is_gpu;
    bool is_nvidia;             /* on NVIDIA's driver, a failed kernel fails every later command */
    bool allows_larger_buffers; /* than the largest that it reports, up to all its memory */
    bool has_ptx;               /* takes NVIDIA's inline assembly */
    bool has_redux;             /* that includes redux.sync, which reduces over a warp */
    bool has_avx512;            /* the kernels for AVX-512 are correct on any other device too */
    bool has_late_avx512;       /* VBMI2 and VPOPCNTDQ, which PoCL does not compile for */
    uint32_t spir_vector_bits;  /* that Intel's CPU runtime is sure to have; 0 on other drivers */
    bool has_float64;
    bool has_slow_subnormals; /* an operation that meets one takes a hundred times as long */
    bool has_subnormal_float32, divides_float32_exactly; /* float64 always has both */
    uint32_t subgroup_lanes;  /* that can be expected to shuffle words; 0 if none can */
    int subgroup_language;    /* the major version of OpenCL C that has those shuffles */
    size_t largest_group;     /* in work-items */
    uint64_t local_memory;    /* in bytes, for one work-group */
    uint64_t constant_memory; /* in bytes; 0 stands for the least that OpenCL allows */
    uint64_t largest_launch;  /* in work-items along one dimension */

    /* ---- Known of the driver ---- */
    const char *arithmetic_fault; /* what the self-test found, or NULL */
    bool fma_missigns_zero;       /* it also finds this; see kernels/common/values.cl */
    bool is_tested;               /* docs/reference/drivers.md lists it */
    /* In a job's copy, a bit for each family that has gone wrong for that job. */
    uint32_t excluded_families;

    /* ---- Fitted ---- */
    int word_gate_inputs;   /* of one logic instruction on 32 bits: 2 or 3 */
    int vector_gate_inputs; /* of one logic instruction on a vector: 2 or 3 */

    size_t group_size;             /* work-items, for kernels that need no particular number */
    uint64_t groups_per_unit;      /* work-groups, for kernels that loop over their share */
    uint64_t tile_groups_per_unit; /* work-groups that step the plane's tiles */

    double work_per_second;       /* of one compute unit */
    double tree_cells_per_second; /* of one compute unit in tree.cl, the slowest family */
    double launch_seconds;        /* for a launch that does nothing */
    uint64_t table_cache_bytes;   /* of look-up tables whose misses cost one more look-up */

    /* The plane, whose cells are in tiles or in a box. */
    int64_t max_tile_radius;      /* of a rule that may use tiles */
    double small_pattern_tiles;   /* awake, up to which a pattern stays in tiles */
    uint64_t max_free_tiles;      /* that a new pool starts with */
    uint64_t box_room_bytes;      /* the most that a small box gets beyond its need, to grow into */
    double switch_seconds;        /* to load the other storage's kernels */
    double host_bytes_per_second; /* to move the cells there */

    uint64_t pending_work; /* that may be in the queue, and so delay Ctrl-C */
    double batch_work;     /* for a batch's first steps, before any have been timed */
    double exchange_work;  /* for each compute unit, in the fixed time of an MPI halo exchange */

    /* The grid barrier. A spin is one look at a word of its state. */
    uint64_t barrier_groups; /* work-groups on a compute unit that can run at once */
    uint64_t join_spins;     /* to wait for one more work-group to start */
    uint64_t barrier_spins;  /* in about a second, after which a work-group gives up */
    uint64_t work_per_spin;  /* a long round adds its own time to that limit */

    /* Both are set on every device, since either kind of kernel runs anywhere. */
    device_cpu_profile cpu;
    device_gpu_profile gpu;
} device_profile;

/* Sets the fitted constants from the reported ones. */
void device_profile_fit(device_profile *p);

/* Turns off vendor assembly, subgroups and AVX-512, and fits the profile again. */
void device_profile_make_portable(device_profile *profile);

#endif
