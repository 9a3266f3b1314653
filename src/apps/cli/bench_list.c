/* The cases of `gridstep bench`. */
#include "apps/cli/bench_cases.h"
#include "apps/cli/bench_models.h"
#include "base/numbers.h"

/* Bosco's rule, and the same shares of a wider neighbourhood. */
#define RADIUS_5 "R5,C0,M1,S34..58,B34..45,NM"
#define RADIUS_15 "R15,C0,M1,S270..460,B270..357,NM"

#define CRITTERS "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"

/* The worst for rays, which can neither skip any of these nor stop early. */
#define STILL "size: [1, 1, 1]\nupdate: u' = u[1,0,0];\n"
#define HAZE STILL "fields: {u: {init: 'sin(x/9.0) * sin(y/7.0) + sin(z/5.0)'}}\n"
#define DUST STILL "type: uint8\nfields: {u: {init: 'random() < 0.003 ? 1 : 0'}}\n"

/* Two stencils that other programs are measured on. */
#define HOT_CROSS "fields: {u: {init: 'min(abs(x/nx - 0.5), abs(y/ny - 0.5)) < 0.05 ? 100 : 20'}}\n"
#define BOX                                                                                        \
    "size: [1, 1]\n" HOT_CROSS                                                                     \
    "update: u' = 0.05*u[-1,-1] + 0.11*u[0,-1] + 0.06*u[1,-1] + 0.12*u[-1,0] + 0.24*u + "          \
    "0.13*u[1,0] + 0.07*u[-1,1] + 0.14*u[0,1] + 0.08*u[1,1];\n"
#define SOLID_FLOAT64                                                                              \
    "size: [1, 1, 1]\ntype: float64\n" HOT_CROSS                                                   \
    "update: u' = u + 0.125*(u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + "                       \
    "u[0,0,-1] + u[0,0,1] - 6*u);\n"

/* Acoustic waves of order 8, for what receivers, a reduction and statistics add to a step. */
#define ACOUSTIC                                                                                   \
    "size: [1, 1]\norder: 8\nfields: {u: random(), old: u}\nconstants: {c: 0.1}\nscalars: {dt: "   \
    "1}\n"                                                                                         \
    "points: {line: {from: [0, 9], to: [nx - 1, 9], count: 500}}\n"                                \
    "probes: {record: {value: u, at: line}}\n"                                                     \
    "update: u' = 2*u - old + c*dt*laplace(u); old' = u;"
#define ADAPTIVE ACOUSTIC " dt' = min(1, 99/grid_max(abs(u')));"

const bench_case *bench_case_at(size_t index)
{
    /* Whole runs come first: a child's peak memory starts from its parent's. */
    static const bench_case cases[] = {
        {"small-run", BENCH_WALL_TIME, .rule = "B3/S23:T256,256", .steps = 1000},
        {"memory-65536", BENCH_MEMORY, .rule = "B3/S23:T65536,65536", .steps = 16},
        {"gun-run", BENCH_WALL_TIME, .input = "gosper-gun", .steps = 100000},
        {"gun-memory", BENCH_MEMORY, .input = "gosper-gun", .steps = 100000},
        {"acorn-run", BENCH_WALL_TIME, .input = "acorn", .steps = 1000000},
        {"acorn-memory", BENCH_MEMORY, .input = "acorn", .steps = 1000000},
        {"hashlife-soup", BENCH_STEP_TIME, .rule = "B3/S23", .soup_side = 1024, .steps = 1 << 20,
         .is_fresh = true, .strategy = "hashlife"},
        {"check-512-run", BENCH_WALL_TIME, .input = "heat", .size = {512, 512}, .steps = 30000,
         .strategy = "queued"},
        {"check-512", BENCH_WALL_TIME, .is_compared = true, .input = "heat", .size = {512, 512},
         .steps = 30000, .strategy = "queued", .is_checked = true},
        {"soup-torus", BENCH_STEP_TIME, .rule = "B3/S23:T4096,4096", .steps = 1000,
         .soup_side = 4096, .is_fresh = true},
        {"soup-plane", BENCH_STEP_TIME, .rule = "B3/S23", .is_compared = true, .steps = 1000,
         .soup_side = 4096, .is_fresh = true},
        {"life-4096", BENCH_RATE, .is_tuned = true, .rule = "B3/S23:T4096,4096"},
        {"life-4099x4093", BENCH_RATE, .rule = "B3/S23:T4099,4093", .is_compared = true},
        {"life-4096-fixed", BENCH_RATE, .rule = "B3/S23:P4096,4096", .is_compared = true},
        {"highlife-4096", BENCH_RATE, .rule = "B36/S23:T4096,4096", .is_compared = true},
        {"life-batch", BENCH_RATE, .rule = "B3/S23:T64,64", .is_compared = true, .steps = 1000,
         .members = 4096},
        {"stable-sweep", BENCH_WALL_TIME, .rule = "B3/S23:T64,64", .steps = 100000, .members = 4096,
         .until_stable = true},
        {"stable-waves", BENCH_WALL_TIME, .rule = "B3/S23:T32,32", .steps = 100000,
         .members = 32768, .until_stable = true},
        {"census", BENCH_SOUP_RATE, .rule = "B3/S23"},
        {"census-100000", BENCH_WALL_TIME, .rule = "B3/S23", .members = 100000, .is_census = true},
        {"life-16384", BENCH_RATE, .is_tuned = true, .rule = "B3/S23:T16384,16384"},
        {"life-16383", BENCH_RATE, .is_compared = true, .rule = "B3/S23:T16383,16383"},
        {"life-65536", BENCH_RATE, .rule = "B3/S23:T65536,65536"},
        {"brain-16384", BENCH_RATE, .is_tuned = true, .rule = "/2/3:T16384,16384"},
        {"brain-16383", BENCH_RATE, .is_compared = true, .rule = "/2/3:T16383,16383"},
        {"wireworld-16384", BENCH_RATE, .rule = "WireWorld:T16384,16384"},
        {"ltl5-16384", BENCH_RATE, .rule = RADIUS_5 ":T16384,16384"},
        {"ltl5-16383", BENCH_RATE, .is_compared = true, .rule = RADIUS_5 ":T16383,16383"},
        {"ltl5-16387", BENCH_RATE, .is_compared = true, .rule = RADIUS_5 ":T16387,16387"},
        {"ltl15-16384", BENCH_RATE, .rule = RADIUS_15 ":T16384,16384"},
        {"ltl5-hexagonal", BENCH_RATE, .rule = "R5,C0,S25-43,B25-34,NH:T8192,8192"},
        {"ltl5-triangular", BENCH_RATE, .rule = "R5,C0,S50-86,B50-68,NL:T8192,8192"},
        {"ltl3-gaussian", BENCH_RATE, .rule = "R3,C0,S70-130,B70-100,NG:T8192,8192"},
        {"ltl2-custom", BENCH_RATE, .rule = "R2,C0,S2-3,B3,N@891891:T8192,8192"},
        {"ltl1-weighted", BENCH_RATE, .rule = "R1,C3,S4-9,B5-7,NW123401323,012:T8192,8192"},
        {"hexagonal-8192", BENCH_RATE, .rule = "B2o/S2m34H:T8192,8192"},
        {"alternating-8192", BENCH_RATE, .rule = "B3/S1237|B2/S:T8192,8192"},
        {"margolus-8192", BENCH_RATE, .rule = CRITTERS ":T8192,8192"},
        {"hensel-2048", BENCH_RATE, .rule = "B3/S2-i34q:T2048,2048"},
        {"generations-2048", BENCH_RATE, .rule = "345/2/4:T2048,2048"},
        {"ltl5-2048", BENCH_RATE, .rule = RADIUS_5 ":T2048,2048"},
        {"wireworld-2048", BENCH_RATE, .rule = "WireWorld:T2048,2048"},
        {"history-4096", BENCH_RATE, .rule = "LifeHistory:T4096,4096"},
        {"super-4096", BENCH_RATE, .rule = "LifeSuper:T4096,4096"},
        {"investigator-4096", BENCH_RATE, .rule = "LifeInvestigator:T4096,4096"},
        {"hutton-4096", BENCH_RATE, .rule = "Hutton32:T4096,4096"},
        {"life-3d-256", BENCH_RATE, .rule = "3D4,7/5,8", .size = {256, 256, 256}},
        {"busy-boxes-256", BENCH_RATE, .rule = "BusyBoxesW", .size = {256, 256, 256}},
        {"heat-8192", BENCH_RATE, .is_tuned = true, .input = "heat", .size = {8192, 8192}},
        {"heat-8191", BENCH_RATE, .is_compared = true, .input = "heat", .size = {8191, 8191}},
        {"heat-16384", BENCH_RATE, .input = "heat", .size = {16384, 16384}},
        {"heat-float64", BENCH_RATE, .input = "heat-float64", .size = {16384, 16384}},
        {"heat-3d", BENCH_RATE, .is_tuned = true, .input = "heat-3d", .size = {768, 352, 1280}},
        {"heat-3d-odd", BENCH_RATE, .is_compared = true, .input = "heat-3d",
         .size = {767, 351, 1279}},
        {"heat-3d-float64", BENCH_RATE, .input = "7-point", .text = SOLID_FLOAT64,
         .size = {768, 352, 1280}},
        {"box-16384", BENCH_RATE, .input = "box", .text = BOX, .size = {16384, 16384}},
        {"gray-scott", BENCH_RATE, .input = "gray-scott", .size = {8192, 8192}},
        {"gray-scott-8191", BENCH_RATE, .is_compared = true, .input = "gray-scott",
         .size = {8191, 8191}},
        {"gray-scott-queued", BENCH_RATE, .is_compared = true, .input = "gray-scott",
         .size = {8192, 8192}, .strategy = "queued"},
        {"gray-scott-4096", BENCH_RATE, .is_tuned = true, .input = "gray-scott",
         .size = {4096, 4096}},
        {"gray-scott-batch", BENCH_RATE, .is_compared = true, .input = "gray-scott",
         .size = {128, 128}, .members = 1024},
        {"acoustic-2d", BENCH_RATE, .input = "acoustic-2d", .write_text = bench_acoustic_2d,
         .size = {8192, 8192}},
        {"acoustic-3d", BENCH_RATE, .input = "acoustic-3d", .write_text = bench_acoustic_3d,
         .size = {512, 512, 512}},
        {"fdtd-3d", BENCH_RATE, .input = "fdtd-3d", .write_text = bench_fdtd_3d,
         .size = {384, 384, 384}},
        {"shallow-water", BENCH_RATE, .input = "shallow-water", .write_text = bench_shallow_water,
         .size = {8192, 8192}},
        {"lbm-d2q9", BENCH_RATE, .input = "lbm-d2q9", .write_text = bench_lbm_d2q9,
         .size = {8192, 8192}},
        {"lbm-d3q19", BENCH_RATE, .input = "lbm-d3q19", .write_text = bench_lbm_d3q19,
         .size = {256, 256, 256}},
        {"lbm-d3q19-float16", BENCH_RATE, .is_compared = true, .input = "lbm-d3q19-float16",
         .write_text = bench_lbm_d3q19_float16, .size = {256, 256, 256}},
        {"cahn-hilliard-rk4", BENCH_RATE, .input = "cahn-hilliard-rk4",
         .write_text = bench_cahn_hilliard_rk4, .size = {4096, 4096}},
        {"cahn-hilliard-integrate", BENCH_RATE, .is_compared = true,
         .input = "cahn-hilliard-integrate", .write_text = bench_cahn_hilliard_integrate,
         .size = {4096, 4096}},
        {"ising", BENCH_RATE, .input = "ising", .write_text = bench_ising, .size = {16384, 16384}},
        {"ising-fast", BENCH_RATE, .is_compared = true, .input = "ising", .size = {16384, 16384}},
        {"lenia", BENCH_RATE, .input = "lenia", .write_text = bench_lenia, .size = {4096, 4096}},
        {"lenia-4096", BENCH_RATE, .is_compared = true, .input = "lenia", .size = {4096, 4096}},
        {"heat-256-queued", BENCH_STEP_TIME, .input = "heat", .size = {256, 256},
         .strategy = "queued"},
        {"heat-256-sync", BENCH_STEP_TIME, .is_compared = true, .input = "heat", .size = {256, 256},
         .strategy = "global-sync"},
        {"heat-256", BENCH_STEP_TIME, .is_tuned = true, .is_compared = true, .input = "heat",
         .size = {256, 256}},
        {"acoustic-1000", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC,
         .size = {1000, 500}, .strategy = "queued"},
        {"receivers-1000", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC,
         .size = {1000, 500}, .is_compared = true, .traces = true},
        {"adaptive-1000", BENCH_STEP_TIME, .input = "acoustic", .text = ADAPTIVE,
         .size = {1000, 500}, .is_compared = true},
        {"stats-1000", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC, .size = {1000, 500},
         .is_compared = true, .has_stats = true},
        {"acoustic-4096", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC,
         .size = {4096, 4096}, .strategy = "queued"},
        {"receivers-4096", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC,
         .size = {4096, 4096}, .is_compared = true, .traces = true},
        {"adaptive-4096", BENCH_STEP_TIME, .input = "acoustic", .text = ADAPTIVE,
         .size = {4096, 4096}, .is_compared = true},
        {"stats-4096", BENCH_STEP_TIME, .input = "acoustic", .text = ACOUSTIC, .size = {4096, 4096},
         .is_compared = true, .has_stats = true},
        {"shot-record", BENCH_STEP_TIME, .input = "shot", .steps = 1500, .is_fresh = true,
         .traces = true},
        {"poisson-256", BENCH_STEP_TIME, .input = "poisson", .steps = 1, .is_fresh = true},
        {"cavity-64", BENCH_STEP_TIME, .input = "cavity", .steps = 100, .is_fresh = true},
        {"life-256", BENCH_STEP_TIME, .rule = "B3/S23:T256,256"},
        {"life-1024", BENCH_STEP_TIME, .is_tuned = true, .rule = "B3/S23:T1024,1024"},
        {"render-65536", BENCH_WALL_TIME, .rule = "B3/S23:T65536,65536", .file = BENCH_RENDER},
        {"volume-256", BENCH_WALL_TIME, .input = "heat-3d", .size = {256, 256, 256},
         .file = BENCH_RENDER, .view.kind = GRIDSTEP_VIEW_VOLUME},
        {"surface-256", BENCH_WALL_TIME, .input = "heat-3d", .size = {256, 256, 256},
         .file = BENCH_RENDER, .view.kind = GRIDSTEP_VIEW_SURFACE},
        {"haze-256", BENCH_WALL_TIME, .is_for_gpus = true, .input = "haze", .text = HAZE,
         .size = {256, 256, 256}, .file = BENCH_RENDER,
         .view = {.kind = GRIDSTEP_VIEW_VOLUME, .opacity = 0.05, .zoom = 3}},
        {"cubes-256", BENCH_WALL_TIME, .is_for_gpus = true, .input = "dust", .text = DUST,
         .size = {256, 256, 256}, .file = BENCH_RENDER,
         .view = {.kind = GRIDSTEP_VIEW_VOLUME, .zoom = 3}},
        {"copy-life", BENCH_WALL_TIME, .rule = "B3/S23:T16384,16384", .file = BENCH_COPY},
        {"save-life", BENCH_WALL_TIME, .rule = "B3/S23:T16384,16384", .file = BENCH_SAVE,
         .is_compared = true},
        {"load-life", BENCH_WALL_TIME, .rule = "B3/S23:T16384,16384", .file = BENCH_LOAD,
         .is_compared = true},
        {"copy-field", BENCH_WALL_TIME, .input = "heat", .size = {4096, 4096}, .file = BENCH_COPY},
        {"save-field", BENCH_WALL_TIME, .input = "heat", .size = {4096, 4096}, .file = BENCH_SAVE,
         .is_compared = true},
        {"load-field", BENCH_WALL_TIME, .input = "heat", .size = {4096, 4096}, .file = BENCH_LOAD,
         .is_compared = true},
    };
    return index < BASE_COUNT(cases) ? &cases[index] : NULL;
}
