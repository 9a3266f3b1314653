/* Slabs against the reference, with threads for ranks, on the device of $GRIDSTEP_DEVICE. Each slab
 * of a model is a build of its own, so the random models are few; `--thorough [TESTS]` has more. */
#include <inttypes.h>
#include <unistd.h>

#include "backends/distributed/partition.h"
#include "backends/distributed/reach.h"
#include "backends/distributed/submodel.h"
#include "backends/distributed/threads.h"
#include "check.h"
#include "random_model.h"
#include "rule_trial.h"

static bool is_thorough;

/* ---- Partitions ---- */

static bool has_row(const slab_rows *rows, int64_t row)
{
    return slab_place_of(rows, row + 1) > slab_place_of(rows, row);
}

static bool are_near(const slab_partition *partition, int64_t a, int64_t b)
{
    return llabs(a - b) <= partition->halo ||
           (partition->wraps && partition->rows - llabs(a - b) <= partition->halo);
}

static void check_partition(const slab_partition *partition, int rank)
{
    const slab_span interior = slab_interior(partition, rank);
    const slab_rows edges = slab_edges(partition, rank), boundary = slab_boundary(partition, rank);
    assert_true(slab_length(interior) == partition->rows / partition->ranks ||
                slab_length(interior) == partition->rows / partition->ranks + 1);
    for (int64_t row = 0; row < partition->rows; row++) {
        const bool is_own = row >= interior.first && row < interior.end;
        bool sees_another = false, is_seen = false;
        for (int64_t other = 0; other < partition->rows; other++) {
            if (!are_near(partition, row, other)) continue;
            sees_another |= slab_owner(partition, other) != rank;
            is_seen |= has_row(&edges, other);
        }
        assert_int_equal(slab_owner(partition, row) == rank, is_own);
        assert_int_equal(has_row(&edges, row), is_own && sees_another);
        assert_int_equal(has_row(&boundary, row), is_seen);
        if (is_seen) assert_int_equal(slab_row_at(&boundary, slab_place_of(&boundary, row)), row);
    }
}

static void a_boundary_region_is_just_what_the_edges_can_see(void **state)
{
    (void)state;
    for (slab_partition partition = {1}; partition.rows < 40; partition.rows++)
        for (partition.ranks = 1; partition.ranks <= BASE_MIN(partition.rows, 6); partition.ranks++)
            for (partition.halo = 0; partition.halo < 12; partition.halo++)
                for (int i = 0; i < 2 * partition.ranks; i++) {
                    partition.wraps = i % 2;
                    check_partition(&partition, i / 2);
                }
}

/* ---- Trials ---- */

typedef struct {
    gridstep_sim_params params;
    int ranks;
    uint32_t interval; /* 0 leaves it to the slabs */
    uint64_t steps[2];
    const char *family;
} trial;

static void compare_fields(const char *about, gridstep_sim *sim, gridstep_sim *reference)
{
    rule_trial_compare_cells(about, sim, reference);
    assert_int_equal(sim->report.stopped, reference->report.stopped);
    assert_int_equal(sim->traces.steps, reference->traces.steps);
    if (sim->traces.row_bytes && sim->traces.steps)
        assert_memory_equal(sim->traces.values, reference->traces.values,
                            sim->traces.steps * sim->traces.row_bytes);
    gridstep_state states[2] = {{sizeof *states}, {sizeof *states}};
    gridstep_sim *const both[] = {sim, reference};
    for (int i = 0; i < 2; i++) check_ok(!gridstep_sim_measure(both[i], &states[i], &err));
    assert_int_equal(states[0].hash, states[1].hash);
    for (uint64_t field = 0; field < sim->report.field_count; field++) {
        gridstep_field found[2] = {{sizeof *found}, {sizeof *found}};
        const char *name = sim->job.model->arrays[field].name;
        for (int i = 0; i < 2; i++)
            check_ok(!gridstep_sim_measure_field(both[i], name, &found[i], &err));
        assert_memory_equal(&found[0].min, &found[1].min, sizeof(double));
        assert_memory_equal(&found[0].max, &found[1].max, sizeof(double));
        assert_memory_equal(&found[0].mean, &found[1].mean, sizeof(double));
    }
}

/* False if both failed in the same way. */
static bool step_both(const char *about, gridstep_sim *sim, gridstep_sim *reference, uint64_t steps)
{
    gridstep_error got = {0}, expected = {0};
    gridstep_sim_step(sim, steps, NULL, NULL, &got);
    gridstep_sim_step(reference, steps, NULL, NULL, &expected);
    if (strcmp(got.status ? got.message : "", expected.status ? expected.message : "") != 0)
        check_fail("%s: '%s' instead of '%s'", about, got.status ? got.message : "",
                   expected.status ? expected.message : "");
    assert_int_equal(sim->report.step, reference->report.step);
    const bool ok = !got.status;
    gridstep_error_clear(&got);
    gridstep_error_clear(&expected);
    if (!ok && sim->report.has_passes) rule_trial_compare_cells(about, sim, reference);
    if (ok) (sim->report.rule ? rule_trial_compare : compare_fields)(about, sim, reference);
    return ok;
}

enum { MAX_RANKS = 7 };

static slab_threads *threads;

/* Starts the other ranks, which slab_threads_end dismisses. */
static gridstep_sim *create_tuned(gridstep_sim_params params, int ranks, runtime_overrides tuning)
{
    gridstep_sim *sim;
    check_ok(slab_threads_start(ranks, tuning, &threads, &err));
    check_ok(!gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.comm = slab_threads_comm(threads)),
                                      &params.context, &err) &&
             sim_create(&params, tuning, &sim, &err));
    gridstep_context_destroy(params.context);
    return sim;
}

static gridstep_sim *create(gridstep_sim_params params, int ranks, const char *family)
{
    return create_tuned(
        params, ranks,
        (runtime_overrides){.config.family = family ? rule_trial_family(family) : 0});
}

/* Returns whether it stayed finite. */
static bool run_trial(trial t)
{
    gridstep_sim_params *p = &t.params;
    p->struct_size = sizeof *p;
    char *about =
        base_format("%d ranks, %u steps per exchange, %s, size %" PRIu64 "x%" PRIu64 ", %s: %s",
                    t.ranks, t.interval, t.family ? t.family : "any family", p->size[0], p->size[1],
                    p->boundary ? p->boundary : "", p->rule ? p->rule : p->text);
    setenv("GRIDSTEP_HALO_STEPS", t.interval ? base_strf("%u", t.interval).text : "", 1);
    gridstep_sim *sim = create(*p, t.ranks, t.family), *reference = rule_trial_reference(*p);
    const bool ok = step_both(about, sim, reference, 0) &&
                    step_both(about, sim, reference, t.steps[0]) &&
                    step_both(about, sim, reference, t.steps[1]);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
    slab_threads_end(threads);
    free(about);
    return ok;
}

/* ---- Rules ---- */

#define BOSCO "R2,C3,M1,S6..12,B6..9,NM"

static void rules_match_at_any_size_and_depth(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"life-cpu", "B3/S23", "periodic"},
        {"life-cpu", "B3/S23", "nearest,reflect"},
        {"life-cpu", "B013/S0123", "periodic"},
        {"life-cpu", "345/2/4", "periodic,fixed:1"},
        {"life-cpu", "B2/S34H", "reflect"},
        {"life-gpu", "B3/S23", "periodic"},
        {"range-cpu", BOSCO, "periodic"},
        {"range-cpu", BOSCO, "periodic,nearest"},
        {"range-cpu", "R1,C2,S2-5,B0,3-4,NL", "periodic"},
        {"margolus-cpu", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", "periodic"},
        {"tree-cpu", "WireWorld", "fixed,fixed:3"},
        {NULL, "B3/S23", "periodic"},
        /* The rest are for a thorough run. */
        {"life-gpu", "345/2/4", "fixed"},
        {"range-gpu", BOSCO, "periodic"},
        {"tree-gpu", "WireWorld", "periodic"},
    };
    uint64_t random = check_seed();
    for (size_t i = 0; i < 12 * (BASE_COUNT(cases) - (is_thorough ? 0 : 3)); i++) {
        const char *const *c = cases[i / 12];
        const uint32_t ranks = 1 + check_random(&random, MAX_RANKS);
        const uint32_t unit = *c[1] == 'M' ? 2 : 1; /* the side of a block */
        const uint64_t width = base_round_up(1 + check_random(&random, 300), unit);
        const uint64_t height =
            base_round_up(ranks + check_random(&random, i % 2 ? 250 : 12), unit);
        assert_true(run_trial(
            (trial){{.rule = c[1],
                     .boundary = c[2],
                     .size = {width, height},
                     .soup = 0.4,
                     .seed = i,
                     .soup_size = {i % 3 ? 0 : (width + 1) / 2, i % 3 ? 0 : (height + 1) / 2}},
                    (int)ranks,
                    check_random(&random, 10),
                    {1 + check_random(&random, 30), 1 + check_random(&random, 70)},
                    c[0]}));
    }
}

static bool stops_at_once(void *user, uint64_t steps_done)
{
    (void)user;
    (void)steps_done;
    return false;
}

static void all_ranks_stop_at_one_step_and_go_on(void **state)
{
    (void)state;
    gridstep_sim_params params = {sizeof params, .soup = 0.4, .size = {64, 90}};
    setenv("GRIDSTEP_HALO_STEPS", "3", 1);
    gridstep_sim *sim = create(params, 3, "life-cpu"), *reference = rule_trial_reference(params);
    check_fails(!gridstep_sim_step(sim, 1000, stops_at_once, NULL, &err), GRIDSTEP_CANCELLED, "");
    assert_int_equal(sim->report.step, 3);
    check_ok(!gridstep_sim_step(reference, 3, NULL, NULL, &err));
    assert_true(step_both("after a stop", sim, reference, 10));
    assert_int_equal(sim->report.halos.exchanges, 1 + 4);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
    slab_threads_end(threads);
}

/* ---- Models ---- */

static void random_models_match(void **state)
{
    (void)state;
    static const char *const types[] = {"float32", "uint8", "float64", "int32"};
    for (uint64_t i = 0; i < (is_thorough ? 12 : 2); i++) {
        uint64_t random = check_seed() * 1000 + i;
        const int axes = 3 - (int)(i % 3), ranks = 2 + (int)(i / 2 % 3);
        random_model_spec recipe = {types[i % 4], .fields = 2, .radius = 1 + (int)(i % 2),
                                    .uses_all_features = true,
                                    .growth = i % 8 == 2 ? RANDOM_OVERFLOWING : RANDOM_BOUNDED};
        for (int axis = 0; axis < axes; axis++)
            recipe.size[axis] = ranks + (int)check_random(&random, axis + 1 < axes ? 9 : 50);
        base_text yaml = {0};
        random_model(&recipe, &random, &yaml);
        run_trial((trial){{.text = yaml.data, .seed = i, .strategy = i < 3 ? "queued" : "auto"},
                          ranks,
                          1 + check_random(&random, 3),
                          {7, 30}});
        base_text_free(&yaml);
    }
}

/* Each cell is 1 more than the one before it, and the update divides by 0 where that is not so: at
 * every false end of a piece. The true ends and the last division by 0 are spared until step 9. */
static void only_true_cells_count_as_not_finite(void **state)
{
    (void)state;
    static const char model[] =
        "size: [40]\nfields: {u: {init: x, type: float16}, v: {init: -x, type: int8}}\nboundary: "
        "nearest\nupdate: |\n"
        "  u' = u + 0/(x == 0 || u - u[-1] == 1 ? 1 : 0) + 0/(x > 18 && t == 8 ? 0 : 1);\n"
        "  v' = v[1] - 3*v[-1];\n";
    assert_false(run_trial((trial){{.text = model}, 2, 3, {8, 5}}));
}

/* The family declines a piece that has no stages. */
static void pieces_keep_their_stages(void **state)
{
    (void)state;
    static const char model[] =
        "size: [16, 40]\nfields: {u: random(), old: {}}\nupdate: |\n"
        "  flux = (u[0,1] - u)*(y + 1)/ny;\n"
        "  u' = u + (flux - flux[0,-1])/8 - old/9 + random();\n  old' = u;\n";
    static const char *const boundaries[] = {"periodic", "reflect", "fixed:2", "antisymmetric"};
    for (size_t i = 0; i < (is_thorough ? BASE_COUNT(boundaries) : 1); i++)
        assert_true(
            run_trial((trial){{.text = model, .boundary = boundaries[i], .strategy = "queued"},
                              is_thorough ? 3 : 2,
                              2,
                              {3, 4},
                              .family = "stencil-pipeline"}));
}

/* The offsets cancel, so the halo is empty, but stages would meet a piece's false ends. */
static void stages_that_reach_past_the_halo_are_left_out(void **state)
{
    (void)state;
    gridstep_sim *sim = rule_trial_reference(*GRIDSTEP_SIM_PARAMS(
            .text = "size: [4, 9]\nfields: {u: {}}\nupdate: s = u[0,2] + y; u' = s[0,-2];\n"));
    assert_int_equal(slab_reach_of_stages(sim->job.model), 2);
    core_model *piece;
    check_ok(slab_submodel(sim->job.model, &(slab_rows){{{0, 5}}, 1}, &piece, &err));
    assert_null(piece->stages);
    core_model_free(piece);
    gridstep_sim_destroy(sim);
}

/* ---- Passes ---- */

/* @ stands for the offsets or coordinates before the last axis, and $ for that axis. The field w
 * divides by 0 at every false end of a slab. The parameter k makes step 3 fail: 1 at a NaN in one
 * cell, 2 at a scalar, and 9 at the loop's limit. */
static const char every_pass[] =
    "params: {k: 3}\norder: 4\n"
    "scalars: {level: 0.1, time: 0, wide: 0, low: 0, rounds: {type: int32}}\n"
    "tables: {gain: [1, 2, 0.5*k]}\n"
    "constants:\n"
    "  c: {axis: $, init: $, type: uint8, boundary: nearest}\n"
    "  d: 'random() + gain[c[@1] % 4]'\n"
    "fields: {u: 'random() + d[@-1]', v: {init: x + $, type: float16, boundary: reflect}, w: 1}\n"
    "update:\n"
    "  - {integrate: 'du/dt = laplace(u) + level*d[@1]; dtime/dt = 1;', method: heun, dt: 0.01}\n"
    "  - |\n"
    "    w' = 1 + 0/($ == n$ - 1 || c[@1] == c + 1) + 0/(k != 1 || t != 2 || $ != n$ - 2);\n"
    "    wide' = grid_sum(u*gain[$ % 3]*($ < 2 ? 1e-12 : $ == n$ - 1 ? 0 : 1))/(k != 2 || t != "
    "2);\n"
    "    low' = grid_min(u + 9) + grid_max(-1 - $) + grid_min(1 + $) + grid_sum($);\n"
    "    rounds' = 0;\n"
    "  - repeat:\n"
    "      - {repeat: \"v' = (v[@-3] + v[@1])/2; level' = grid_mean(v' - u)/99;\", times: t % 3}\n"
    "      - rounds' = rounds + 1;\n"
    "    until: 'rounds >= (t == 2 ? k : 2)'\n"
    "    limit: 8\n"
    "  - {inject: '(i + v[@2])/8', into: u, at: some}\n"
    "  - {inject: '(u[@-1] - u[@1] + w)/(i + 2)', into: u, at: line}\n"
    "probes: {a: {value: 'u[@-2] + i', at: line}, b: {value: level*v + w, at: some}}\n"
    "stop: t >= 7 && grid_max(-9 - abs(v)) < -1\n";

static void add_for_axes(base_text *yaml, const char *text, int axes)
{
    for (; *text; text++) {
        if (*text == '@')
            base_text_add(yaml, "%.*s", 2 * (axes - 1), "0,0,");
        else
            base_text_add(yaml, "%c", *text == '$' ? "xyz"[axes - 1] : *text);
    }
}

/* The line's points depend on each other, and it crosses the end of a slab. */
static char *model_with_every_pass(int axes, uint32_t rows, const char *boundary, uint64_t *random)
{
    base_text yaml = {0};
    base_text_add(&yaml, "type: float%d\nsize: [%.*s%u]\nboundary: %s\npoints:\n  some: [",
                  axes == 2 ? 32 : 64, 3 * (axes - 1), "19, 3,", rows, boundary);
    for (int i = 0; i < 12; i++)
        base_text_add(&yaml, "[%.*s%g], ", 4 * (axes - 1), "0.5,1.5,",
                      check_random(random, 4 * rows - 3) / 4.0);
    add_for_axes(&yaml, "]\n  line: {from: [@0.75*(n$ - 1)], to: [@0.6*(n$ - 1)], count: 9}\n",
                 axes);
    add_for_axes(&yaml, every_pass, axes);
    return yaml.data;
}

static void set_both(gridstep_sim *const sims[2], const char *name, double value)
{
    for (int i = 0; i < 2; i++) check_ok(!gridstep_sim_set_parameter(sims[i], name, value, &err));
}

/* A `group_size` above 1 gives the kernel a GPU's form, in several work-groups. */
static void try_every_pass(int axes, uint32_t rows, const char *boundary, int ranks,
                           size_t group_size, uint64_t *random)
{
    char *text = model_with_every_pass(axes, rows, boundary, random);
    const gridstep_sim_params params = *GRIDSTEP_SIM_PARAMS(.text = text, .trace = 1);
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, 3);
    profile.group_size = group_size;
    gridstep_sim *const sims[] = {create_tuned(params, ranks, (runtime_overrides){&profile}),
                                  rule_trial_reference(params)};
    gridstep_sim *start = rule_trial_reference(params);
    assert_true(step_both(text, sims[0], sims[1], 1));

    check_fails(!gridstep_sim_step(sims[0], 5, stops_at_once, NULL, &err), GRIDSTEP_CANCELLED, "");
    check_ok(!gridstep_sim_step(sims[1], sims[0]->report.step - 1, NULL, NULL, &err));
    assert_true(step_both(text, sims[0], sims[1], 99));
    assert_true(sims[0]->report.stopped && sims[0]->report.step == 7);

    static const int failures[] = {1, 2, 9};
    for (size_t n = 0; n < BASE_COUNT(failures); n++) {
        for (int i = 0; i < 2; i++) check_ok(!gridstep_sim_restore(sims[i], start, &err));
        set_both(sims, "k", failures[n]);
        assert_false(step_both(text, sims[0], sims[1], 5));
        assert_int_equal(sims[0]->report.step, 3);
    }
    gridstep_sim_destroy(start);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
    slab_threads_end(threads);
    free(text);
}

static void every_kind_of_pass_matches(void **state)
{
    (void)state;
    static const char *const boundaries[] = {"periodic", "fixed:2", "nearest", "reflect",
                                             "antisymmetric"};
    uint64_t random = check_seed();
    try_every_pass(2, 41, "periodic", 3, 8, &random);
    for (uint32_t i = 0; is_thorough && i < 15; i++) {
        const uint32_t ranks = 1 + (i + 3) % MAX_RANKS;
        const uint32_t rows = 1 + ranks + check_random(&random, i % 2 ? 60 : 4);
        try_every_pass(1 + (int)(i % 3), rows, boundaries[i % 5], (int)ranks, i % 4 == 3 ? 4 : 1,
                       &random);
    }
}

/* One convolution is a transform, whose blocks lie across the slabs' ends, and the other a direct
 * sum. The first's result is read at an offset. */
static void try_convolutions(int axes, uint32_t rows, const char *boundary, int ranks)
{
    static const int radii[] = {50, 13, 3};
    base_text yaml = {0};
    base_text_add(&yaml, "size: [%.*s%u]\nweights:\n  wide: {radius: %d, ", 3 * (axes - 1),
                  "19, 3,", rows, radii[axes - 1]);
    add_for_axes(&yaml,
                 "init: '1/(2 + r + $/2)', normalize: true}\n"
                 "  near: {radius: 1, init: '2 + $', normalize: true}\n"
                 "fields: {u: random(), v: random()}\ntemporaries: {n: {}}\nupdate: |\n"
                 "  n = convolve(u, wide);\n"
                 "  u' = (n[@-1] + v[@2])/2;\n"
                 "  v' = convolve(v, near) - n/9;\n"
                 "boundary: ",
                 axes);
    add_for_axes(&yaml, boundary, axes);
    assert_true(run_trial((trial){{.text = yaml.data}, ranks, 0, {1, 3}}));
    base_text_free(&yaml);
}

static void convolutions_match(void **state)
{
    (void)state;
    static const char *const boundaries[] = {"periodic", "fixed:x + 2*$/n$ + t", "antisymmetric",
                                             "reflect", "{x: 'fixed:$ + t'}"};
    static const uint32_t max_rows[] = {60000, 600, 90};
    uint64_t random = check_seed();
    try_convolutions(2, 301, "{x: 'fixed:$ + t'}", 2);
    for (uint32_t i = 0; is_thorough && i < 8; i++) {
        const uint32_t ranks = 3 - i % 2, most = max_rows[i % 3];
        const uint32_t rows = i % 4 ? most - check_random(&random, most / 2) : ranks + i;
        try_convolutions(1 + (int)(i % 3), rows, boundaries[i % 5], (int)ranks);
    }
}

static void paint_and_recompute(gridstep_sim *sim, gridstep_status expected)
{
    const gridstep_stroke stroke = {sizeof stroke, {1, 3}, {3, 11}, .value = 1, .field = "wall"};
    gridstep_error failure = {0};
    check_ok(!gridstep_sim_paint(sim, &stroke, &err));
    assert_int_equal(gridstep_sim_recompute(sim, "wall", &failure), expected);
    if (expected) check_error(&failure, expected, "every rank makes all of the constant 'row'");
}

/* The constants came from the snapshot, so no `init` has run before. */
static void a_snapshot_s_constants_follow_one_that_is_painted(void **state)
{
    (void)state;
    static const struct {
        const char *more, *update;
        gridstep_status status;
    } cases[] = {{"", "update: u' = u[0,1] + far"},
                 {"", "update: [\"u' = u + far\", \"u' = u[0,1]\"]"},
                 {", row: {init: wall, axis: x}", "update: u' = u + row", GRIDSTEP_INVALID}};
    char path[] = "/tmp/gridstep-XXXXXX.snap";
    close(mkstemps(path, sizeof ".snap" - 1));
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        char *text =
            base_format("size: [5, 12]\nfields: {u: 0}\nconstants: {wall: 0, near: \"wall[0,-3] + "
                        "wall[0,2]\", far: \"near[0,1]\"%s}\n%s",
                        cases[i].more, cases[i].update);
        gridstep_sim *reference = rule_trial_reference(*GRIDSTEP_SIM_PARAMS(.text = text));
        check_ok(!gridstep_sim_save(reference, path, NULL, &err));
        gridstep_sim *sim = create(*GRIDSTEP_SIM_PARAMS(.input = path), 2, NULL);
        assert_true(step_both(text, sim, reference, 1));
        paint_and_recompute(reference, GRIDSTEP_OK);
        paint_and_recompute(sim, cases[i].status);
        if (!cases[i].status) assert_true(step_both(text, sim, reference, 2));
        gridstep_sim_destroy(sim);
        gridstep_sim_destroy(reference);
        slab_threads_end(threads);
        free(text);
    }
    unlink(path);
}

static void only_halos_that_will_be_read_are_sent(void **state)
{
    (void)state;
    gridstep_sim *sim = rule_trial_reference(
        *GRIDSTEP_SIM_PARAMS(.text = "size: [4, 4]\nfields: {a: 0, b: 0, c: 0}\nupdate:\n"
                                     "  - a' = b[0,1]; b' = 1; c' = c[1,0];\n"
                                     "  - {repeat: [\"b' = a[0,-1];\", \"a' = b;\"], times: 2}\n"
                                     "  - b' = c;\n"));
    const core_model *model = sim->job.model;
    enum { A = 1, B = 2 };
    const uint64_t expected[] = {A, 0, A, B}, *next = expected;
    slab_pass_reach *reach;
    check_ok(slab_reach_of_passes(model, &reach, &err));
    for (int i = 0; i < model->pass_count; i++)
        if (reach[i].writes) assert_int_equal(reach[i].sends, *next++);
    assert_ptr_equal(next, expected + BASE_COUNT(expected));
    free(reach);
    gridstep_sim_destroy(sim);
}

/* ---- Devices ---- */

static void ranks_take_like_devices_in_turn(void **state)
{
    (void)state;
    const int first = device_in_turn("Portable", 0);
    if (first < 0 && (getenv("GRIDSTEP_DEVICE") || getenv("OCL_ICD_VENDORS"))) skip(); /* no PoCL */
    assert_true(first >= 0);
    assert_int_equal(device_in_turn("Portable", 1), first + 1);
    assert_int_equal(device_in_turn("Portable", 2), first);
    assert_int_equal(device_in_turn(base_strf("%d", first).text, 1), -1);
}

int main(int argc, char **argv)
{
    is_thorough = argc > 1 && strcmp(argv[1], "--thorough") == 0;
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_boundary_region_is_just_what_the_edges_can_see),
        cmocka_unit_test(rules_match_at_any_size_and_depth),
        cmocka_unit_test(all_ranks_stop_at_one_step_and_go_on),
        cmocka_unit_test(random_models_match),
        cmocka_unit_test(only_true_cells_count_as_not_finite),
        cmocka_unit_test(pieces_keep_their_stages),
        cmocka_unit_test(stages_that_reach_past_the_halo_are_left_out),
        cmocka_unit_test(every_kind_of_pass_matches),
        cmocka_unit_test(convolutions_match),
        cmocka_unit_test(a_snapshot_s_constants_follow_one_that_is_painted),
        cmocka_unit_test(only_halos_that_will_be_read_are_sent),
        cmocka_unit_test(ranks_take_like_devices_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
