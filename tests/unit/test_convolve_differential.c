/* Convolutions against the reference: direct sums and transforms, in local memory and in scratch,
 * in a CPU's form and a GPU's. `--small` keeps to what a simulator can finish. */
#include "check.h"
#include "rule_trial.h"

static bool small, all;

typedef struct {
    const char *text;
    uint64_t size[3];
    size_t group_size; /* 0 leaves the device's own profile */
    const char *strategy;
} trial;

static void check_trial(const trial *t)
{
    const gridstep_sim_params params =
        *GRIDSTEP_SIM_PARAMS(.text = t->text, .size = {t->size[0], t->size[1], t->size[2]},
                             .strategy = t->strategy, .seed = check_seed());
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, t->group_size ? 3 : 0);
    if (t->group_size) profile.group_size = t->group_size;
    profile.local_memory = BASE_MIN(profile.local_memory, 48 << 10);
    gridstep_sim *sims[] = {rule_trial_create(params, (runtime_overrides){&profile}, TRIAL_CHEAPER),
                            rule_trial_reference(params)};
    for (int i = 0; i < 2; i++)
        check_ok(!gridstep_sim_step(sims[i], small ? 1 : 2, NULL, NULL, &err));
    rule_trial_compare_cells(t->text, sims[0], sims[1]);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

/* The values of `u` straddle the smallest normal number. */
static const char plane[] =
    "subnormals: flush\n"
    "boundary: {x: [antisymmetric, 'fixed:(y + t)*1e-37'], y: [reflect, symmetric]}\n"
    "weights:\n"
    "  near: {radius: [2, 1], init: x + y/3 + 0.1}\n"
    "  far: {radius: [13, 9], init: sin(r + x)*9}\n"
    "constants: {c: {init: 9*random(), type: int8, boundary: periodic}}\n"
    "fields: {u: random()*1e-35}\n"
    "update: u' = convolve(u, far) + convolve(c, near)*1e-35;\n";

static const char solid[] =
    "type: float64\n"
    "boundary: {x: periodic, y: ['fixed:x - z', nearest], z: [antisymmetric, 'fixed:2']}\n"
    "weights: {ball: {radius: [5, 2, 3], init: 1/(1 + r) + z, normalize: true}}\n"
    "fields: {u: random()}\n"
    "update: u' = convolve(u, ball);\n";

static const char line[] = "boundary: reflect\nweights: {w: {radius: 256, init: cos(x)}}\n"
                           "fields: {u: random()}\nupdate: u' = convolve(u, w);\n";

/* A CPU takes seconds to compile each, so the rest are for a GPU, or for `--all`. */
static void convolutions_have_the_reference_s_bits(void **state)
{
    (void)state;
    static const trial trials[] = {
        {plane, {170, 111}, 64, "queued"}, {solid, {50, 29, 23}, 0, "auto"},
        {plane, {170, 111}, 0, "queued"},  {solid, {3, 29, 11}, 32, "auto"},
        {line, {21001}, 0, "auto"},        {line, {7}, 0, "auto"},
    };
    const bool takes_all = all || device_describe(rule_trial_device())->is_gpu;
    if (small) check_trial(&(trial){plane, {9, 5}, 64, "queued"});
    for (size_t i = 0; !small && i < (takes_all ? BASE_COUNT(trials) : 2); i++)
        check_trial(&trials[i]);
}

static void members_have_their_own_weights_and_tiles(void **state)
{
    (void)state;
    enum { MEMBERS = 3 };
    if (small) return;
    static const char text[] = "params: {k: 0}\nboundary: nearest\nfields: {u: random()}\n"
                               "weights: {w: {radius: [1, k < 3], init: cos(k*r)}}\n"
                               "update: u' = convolve(u, w);\n";
    static const char *const sets[MEMBERS][2] = {{"k=1"}, {"k=3"}, {"k=2"}};
    gridstep_sim_params each[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    for (uint64_t i = 0; i < MEMBERS; i++) {
        each[i] = *GRIDSTEP_SIM_PARAMS(.text = text, .size = {1 + 99 * i, 9 + 33 * i},
                                       .set = sets[i], .seed = i);
        members[i] = &each[i];
    }
    gridstep_batch *batch;
    check_ok(!gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = MEMBERS,
                                                          .context = rule_trial_context()),
                                    &batch, &err));
    check_ok(!gridstep_batch_step(batch, 2, NULL, NULL, &err));
    for (size_t i = 0; i < MEMBERS; i++) {
        gridstep_sim *reference = rule_trial_reference(each[i]);
        check_ok(!gridstep_sim_step(reference, 2, NULL, NULL, &err));
        rule_trial_compare_cells(sets[i][0], gridstep_batch_member(batch, i), reference);
        gridstep_sim_destroy(reference);
    }
    gridstep_batch_destroy(batch);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    all = argc > 1 && strcmp(argv[1], "--all") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convolutions_have_the_reference_s_bits),
        cmocka_unit_test(members_have_their_own_weights_and_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
