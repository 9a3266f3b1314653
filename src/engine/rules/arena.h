/* Plans where a cohort's grids lie in a pair of buffers, and which family steps them. It never
 * touches a device. */
#ifndef ENGINE_ARENA_H
#define ENGINE_ARENA_H

#include "engine/core/choices.h"
#include "engine/rules/plain.h"

/* A grid of a cohort. The rule is borrowed. */
typedef struct {
    const model_rule *rule;
    model_domain domain;
    bool starts_odd; /* its step count is the run's plus an odd number */
} engine_member;

/* What stays the same for as long as a cohort lives. */
typedef struct {
    engine_member *members;
    const model_rule **rules; /* the distinct ones, as the job has them */
    uint32_t *rule_of;        /* each member's place in those */
    engine_seams seams;
    families_job job; /* without the sizes */
    engine_tuning tuning;
    device_context *device; /* borrowed */
    engine_strategy strategy;
    uint64_t steps_to_come; /* as in engine_choices */
} engine_lineup;

/* Copies the members. Free it even if this fails. */
bool engine_lineup_make(engine_lineup *lineup, const engine_member *members, uint32_t count,
                        device_context *device, const engine_choices *choices, gridstep_error *err);
void engine_lineup_free(engine_lineup *lineup);

typedef struct {
    families_job job;
    const families_entry *family;
    families_form form;
    families_plan plan; /* for all the members together */
    uint64_t largest_bytes;
    engine_entry *entries; /* the caller frees these; their `data` is left 0 */
} engine_arena;

/* Lays out a box for each member, with its rim added. Fails if buffers of that size cannot be had
 * beside two of `held_bytes`. */
bool engine_arena_plan(const engine_lineup *lineup, const model_box *boxes, uint64_t held_bytes,
                       engine_arena *arena, gridstep_error *err);

/* The same test, for a size that is only wished for. */
bool engine_arena_fits(const engine_lineup *lineup, double bytes, uint64_t held_bytes);

#endif
