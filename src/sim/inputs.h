/* Opens inputs, and keeps what the members of a batch would otherwise each read or compile again:
 * the bytes of files, rules, models and open snapshots. It does not notice a file changing. */
#ifndef SIM_INPUTS_H
#define SIM_INPUTS_H

#include "compiler/language/language.h"
#include "core/rule.h"
#include "formats/archive.h"
#include "sim/stop.h"

/* Each holds a file open, and a process can have only so many. */
enum { SIM_MAX_SNAPSHOTS = 200 };

/* Start it as {0}. */
typedef struct {
    bool keeps_bytes; /* otherwise a file is streamed, and a pipe can be opened only once */
    void *files;      /* a tree for tsearch */
    uint64_t file_bytes;

    struct sim_cached_rule *rules;
    size_t rule_count, rule_capacity;
    struct sim_cached_model *models;
    sim_stop *stop; /* the last condition of a rule, or NULL */

    struct {
        archive *archive;
        const void *data; /* of gridstep_sim_params */
    } snapshots[SIM_MAX_SNAPSHOTS];
    size_t snapshot_count;
} sim_inputs;

void sim_inputs_free(sim_inputs *inputs);

static inline bool sim_has_input(const gridstep_sim_params *params)
{
    return params->input || params->text || params->data;
}

/* Opens whichever of those the parameters have. */
bool sim_inputs_open(sim_inputs *inputs, const gridstep_sim_params *params, base_input *in,
                     gridstep_error *err);

/* Whether an input that is no snapshot holds a model rather than a pattern. Consumes nothing. */
bool sim_is_model(base_input *in);

/* As core_rule_find. */
bool sim_inputs_rule(sim_inputs *inputs, const char *text, const core_rule_places *places,
                     const core_rule **rule, core_domain *domain, gridstep_error *err);

/* As sim_stop_compile. */
bool sim_inputs_stop(sim_inputs *inputs, const char *text, sim_stop **out, gridstep_error *err);

/* As language_read, with paths that start from the input's folder. */
bool sim_compile_model(base_input *in, const language_overrides *overrides, core_model **out,
                       gridstep_error *err);

/* The same, but each text is compiled once, and the results are variants that can share launches.
 * The caller frees *out, even after a failure. */
bool sim_inputs_model(sim_inputs *inputs, base_input *in, const language_overrides *overrides,
                      core_model **out, gridstep_error *err);

/* Opens the snapshot in an input from sim_inputs_open, unless it is open already. There must be
 * room for one more. It stays open until it is closed with those from `first` on. */
bool sim_inputs_snapshot(sim_inputs *inputs, const gridstep_sim_params *params, base_input *in,
                         archive **out, gridstep_error *err);
void sim_inputs_close_snapshots(sim_inputs *inputs, size_t first);

#endif
