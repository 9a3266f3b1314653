#include "families/life.h"

#include <stdlib.h>
#include <string.h>

#include "base/cache.h"
#include "codegen/circuit.h"

bool families_size_circuit(const families_job *job, families_circuit_size *size)
{
    const model_rule *rule = job->rules[0];
    model_counts counts;
    *size = (families_circuit_size){1, 1, 1};
    return job->rule_count == 1 && rule->kind == MODEL_MAP && rule->states == 2 &&
           memcmp(&rule->maps[0], &rule->maps[1], sizeof rule->maps[0]) == 0 &&
           model_map_counts(&rule->maps[0], &counts);
}

static codegen_circuit find_circuit(model_counts rule, int fan_in)
{
    const base_label key = base_label_of("circuit\n%s\n%d", model_counts_name(rule).text, fan_in);
    size_t size;
    codegen_circuit *cached = base_cache_get(key.text, &size);
    const bool is_good = cached && size == sizeof *cached && codegen_prove(cached, rule);
    const codegen_circuit circuit = is_good ? *cached : codegen_search(rule, fan_in);
    if (!is_good) base_cache_put(key.text, &circuit, sizeof circuit);
    free(cached);
    return circuit;
}

bool families_start_life(const families_job *job, families_form form, const char *word,
                         int line_axis, base_text *source, gridstep_error *err)
{
    (void)line_axis;
    model_counts counts;
    model_map_counts(&job->rules[0]->maps[0], &counts);
    const int widest_gate = job->target.has_ptx ? 3 : 2;
    const codegen_circuit circuit = find_circuit(counts, job->fan_in ? job->fan_in : widest_gate);
    if (!codegen_prove(&circuit, counts))
        return base_fail(err, GRIDSTEP_DEVICE, "a bug in gridstep: the circuit for %s is wrong",
                         job->rules[0]->name);
    families_start_rule(job, form, source);
    base_text_add(source, "typedef %s word;\n#define SEEN 1\n", word);
    codegen_emit(&circuit, source);
    families_add_file(source, "life.cl");
    return true;
}

bool families_life_data(const families_job *job, families_form form, const model_rule *rule,
                        families_data *data, gridstep_error *err)
{
    (void)job, (void)form, (void)rule, (void)data, (void)err;
    return true;
}
