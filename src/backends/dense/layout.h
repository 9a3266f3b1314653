/* Plans where a launch group's grids lie in a pair of buffers, and which family steps them. It
 * never touches a device. */
#ifndef DENSE_LAYOUT_H
#define DENSE_LAYOUT_H

#include "backends/dense/plain.h"
#include "runtime/options.h"

/* A grid of a launch group. The rule is borrowed. */
typedef struct {
    const core_rule *rule;
    core_domain domain;
    bool starts_odd; /* its step count differs from the run's by an odd number */
} dense_member;

/* What stays the same for as long as a launch group lives. */
typedef struct {
    dense_member *members;
    const core_rule **rules; /* the distinct ones, as the job has them */
    uint32_t *rule_of;       /* each member's index in `rules` */
    dense_halo halo_plan;
    planner_job job; /* without the sizes */
    runtime_overrides tuning;
    device_context *device; /* borrowed */
    runtime_strategy strategy;
    uint64_t steps_to_come; /* as in runtime_options */
} dense_config;

/* Copies the members. Free the config even if this fails. */
bool dense_config_make(dense_config *config, const dense_member *members, uint32_t count,
                       device_context *device, const runtime_options *options, gridstep_error *err);
void dense_config_free(dense_config *config);

typedef struct {
    planner_job job;
    const planner_family *family;
    planner_variant variant;
    planner_plan plan; /* for all the members together */
    uint64_t largest_bytes;
    dense_entry *entries; /* the caller frees these; their `data` is left 0 */
} dense_layout;

/* Lays out a box for each member, with its halo added. Fails if the new buffers do not fit on the
 * device beside two of `held_bytes`. */
bool dense_layout_plan(const dense_config *config, const core_box *boxes, uint64_t held_bytes,
                       dense_layout *layout, gridstep_error *err);

/* Whether two buffers of `bytes` fit on the device beside two of `held_bytes`. */
bool dense_layout_fits(const dense_config *config, double bytes, uint64_t held_bytes);

#endif
