#include "core/device_profile.h"

#include "base/numbers.h"

/* Measured on AMD's Zen 3. The figures for AVX-512, whose cores have larger caches, are from
 * Intel's Sapphire Rapids, those for subnormal numbers from its Emerald Rapids, and those for main
 * memory from AMD's Zen 5. */
static device_cpu_profile fit_cpu(const device_profile *p)
{
    return (device_cpu_profile){
        .l1_bytes = 32 << 10,
        .l1_row_bytes = 26 << 10,
        .l1_stage_bytes = p->has_avx512 ? 48 << 10 : 32 << 10,
        .l1_life_bytes = 20 << 10,
        .l2_bytes = p->has_avx512 ? 860 << 10 : 430 << 10,
        .l2_life_bytes = 200 << 10,
        .l2_strip_bytes = 256 << 10,
        .l3_bytes = p->has_avx512 ? 4 << 20 : 3 << 20,
        .shared_cache_bytes = BASE_MAX(p->about.compute_units, 6) * (UINT64_C(3) << 20),
        .cache_line_bytes = 64,

        .thread_life_vectors = 1024,
        .thread_life_bytes = 20 << 10,
        .thread_strip_cost = 1 << 15,
        .thread_stencil_work = 3 << 18,
        .thread_tile_work = 1 << 22,
        .thread_tiles = 512,
        .thread_digest_cells = 1 << 15,

        .launch_life_work = 1 << 29,
        .launch_strip_cost = 1 << 24,
        .launch_stencil_work = 1 << 26,

        .cost_seconds = 0.08e-9,
        .launch_cost = 60000,
        .shared_launch_cost = 240000,
        .shared_slowdown = 1.2,
        .memory_load_cost = 37,
        .memory_store_cost = 12,
        .wide_vector_cost = 1.5,

        .life_wide_cells = 1792,
        .life_min_l1_steps = p->has_avx512 ? 6 : 8,
        .life_l2_steps = p->has_avx512 ? 32 : 16,

        .subnormal_seconds = 43e-9,
        .scaling_seconds = 2e-9,
    };
}

/* The work of a few milliseconds. A small GPU often drives a display too, whose watchdog stops a
 * launch that takes seconds. */
static uint64_t gpu_work(const device_profile *p)
{
    return BASE_CLAMP(p->about.compute_units, 1, 128) << 27;
}

/* Measured on NVIDIA's H100 and H200. Only with PTX can the compiler be held to a number of
 * registers, so other devices get smaller budgets. AMD has as many registers but needs more of
 * them, and Intel, whose subgroups are narrow, has far fewer. */
static device_gpu_profile fit_gpu(const device_profile *p)
{
    const bool is_narrow = p->is_cpu || (p->subgroup_lanes && p->subgroup_lanes < 32);
    return (device_gpu_profile){
        .warp_lanes = 32,
        .issue_lanes = 128,
        .busy_lanes = 1024,
        .min_lanes = p->has_ptx ? 32 : 64,
        .safe_lanes = 256,
        .max_lanes = p->has_ptx ? 1024 : 256,
        .life_lanes = p->has_ptx ? 128 : 64,
        .barrier_groups = 8,
        .render_groups = 1 << 14,
        .digest_cells = 4,

        .unit_registers = 65536,
        .lane_registers = 255,
        .shared_registers = 168,
        .paired_registers = 128,
        .life_registers = p->has_ptx  ? 192
                          : is_narrow ? 96
                                      : 144,
        .block_registers = p->has_ptx ? 240 : 120,
        .stream_registers = p->has_ptx ? 255 : 168,
        .pipeline_registers = p->has_ptx || !is_narrow ? 255 : 168,

        .l2_bytes = 20 << 20,
        .unit_l2_bytes = p->has_ptx ? 160 << 10 : 0,
        .constant_bytes =
            BASE_MIN(p->constant_memory ? p->constant_memory : UINT64_MAX, 64 << 10) / 4 * 3,
        .cached_instructions = 2000,

        .cycles_per_second = 1.7e9,
        .bytes_per_cycle = 13,
        .pipeline_bytes_per_cycle = 20,
        .operations_per_cycle = 128,
        .operations_per_byte = 8,
        .work_per_cycle = 2048,

        .launch_cycles = 15000,
        .gap_cycles = 3500,
        .barrier_cycles = 2600,
        .max_round_cycles = 40000,
        .long_launch_cycles = 1 << 23,
        .task_memory_cycles = 1500,
        .block_memory_cycles = 1000,
        .plane_l2_cycles = 30,
        .plane_memory_cycles = 130,
        .plane_barrier_cycles = 50,
        .plane_piece_cycles = 24,
        .plane_free_pieces = 3,
        .load_l2_cycles = 340,
        .load_memory_cycles = 630,

        .life_launch_cycles = 17000,
        .life_round_cycles = 8000,
        .life_pair_cycles = 21,
        .tile_operation_cycles = 2.4,
        .tile_exchange_cycles = 90,
        .tile_round_cycles = 100,
        .tile_group_cycles = 10,
        .tile_resident_cycles = 1000,
        .tile_spill_factor = 1.1,
        .tile_shuffle_factor = 0.96,

        .life_barrier_cells = 1 << 19,
        .launch_life_work = gpu_work(p),

        .strip_wait_cost = 1 << 19,
        .strip_group_cost = 1 << 22,
        .launch_strip_cost = 1 << 28,
    };
}

void device_profile_fit(device_profile *p)
{
    const bool is_cpu = p->is_cpu;
    p->cpu = fit_cpu(p);
    p->gpu = fit_gpu(p);

    p->word_gate_inputs = p->has_ptx ? 3 : 2;
    p->vector_gate_inputs = p->has_avx512 ? 3 : 2;

    p->group_size = is_cpu ? 1 : BASE_MIN(p->gpu.safe_lanes, p->largest_group);
    p->groups_per_unit = 8;
    p->tile_groups_per_unit = is_cpu ? 4 : 8;

    p->work_per_second = is_cpu ? 8e9 : 3e10;
    p->tree_cells_per_second = is_cpu ? 0.6e9 : 2e9;
    p->launch_seconds = 1e-5;
    p->max_tile_radius = 64;
    p->small_pattern_tiles = 128;
    p->max_free_tiles = UINT32_MAX;
    p->box_room_bytes = is_cpu ? 0 : 32 << 20;
    p->switch_seconds = 0.1;
    p->host_bytes_per_second = 5e8;
    p->table_cache_bytes = 256 << 10;

    p->pending_work = is_cpu ? UINT64_C(1) << 29 : gpu_work(p);
    p->batch_work = is_cpu ? 0x1p28 : (double)gpu_work(p);
    p->exchange_work = is_cpu ? 1.5e6 : 1e7;

    /* A spin takes about a nanosecond on a CPU, where a thread may need a time slice to start, and
     * half a microsecond on a GPU. */
    p->barrier_groups = is_cpu ? 1 : p->gpu.barrier_groups;
    p->join_spins = is_cpu ? 1 << 27 : 64;
    p->barrier_spins = UINT64_C(1) << (is_cpu ? 31 : 20);
    p->work_per_spin = is_cpu ? 2 : 1 << 20;
}

void device_profile_make_portable(device_profile *profile)
{
    profile->has_ptx = profile->has_avx512 = profile->has_late_avx512 = false;
    profile->subgroup_lanes = 0;
    device_profile_fit(profile);
}
