#include "sim/stop.h"

#include <stdlib.h>
#include <string.h>

#include "backends/reference/evaluate.h"
#include "compiler/language/language.h"

/* The condition is compiled as the `stop` of this model. */
static const char model_text[] = "size: [1]\n"
                                 "type: float64\n"
                                 "params: {population: 0}\n"
                                 "fields: {_: 0}\n"
                                 "update: _' = 0\n";
enum { POPULATION }; /* its parameter */

struct sim_stop {
    size_t ref_count;
    char *text;
    core_model *model;
    reference_state state;
    reference_evaluator evaluator;
    core_ref root; /* is not 0 if the condition holds */
    bool reads_population, reads_time;
    /* The last answer, which serves for as long as it cannot change. */
    bool has_answer, answer;
    uint64_t population;
};

/* The rest of what a model's condition may read would describe that model, and not the rule. */
static bool check_reads(sim_stop *stop, gridstep_error *err)
{
    const core_code *code = &stop->model->code;
    for (size_t i = 0; i < code->count; i++) {
        const core_node *node = &code->nodes[i];
        if (!stop->evaluator.needed[i]) continue;
        if (node->op == CORE_SIZE || (node->op == CORE_PARAM && node->index != POPULATION))
            return base_invalid(err, "params->stop: a rule's condition can use only 'population' "
                                     "and 't', as in \"population == 0 || t >= 1000\"");
        stop->reads_population |= node->op == CORE_PARAM;
        stop->reads_time |= node->op == CORE_TIME;
    }
    return true;
}

static bool compile(sim_stop *stop, gridstep_error *err)
{
    base_input in = base_input_of_memory("params->stop", model_text, sizeof model_text - 1);
    if (!language_read(&in, "", &(language_overrides){.stop = stop->text}, &stop->model, err))
        return err->status == GRIDSTEP_INVALID &&
               base_invalid(err, "%s (a rule has only 'population' and 't')", err->message);
    /* The pass before CORE_PASS_STOP ends by storing the condition's value. */
    const core_pass *pass = &stop->model->passes[stop->model->pass_count - 2];
    stop->root = pass->stores[pass->store_count - 1].value;
    stop->state.model = stop->model;
    return reference_evaluator_make(&stop->evaluator, &stop->model->code, &stop->root, 1, err) &&
           check_reads(stop, err);
}

bool sim_stop_compile(const char *text, sim_stop **out, gridstep_error *err)
{
    sim_stop *stop = sim_stop_retain(calloc(1, sizeof *stop));
    if (stop) stop->text = strdup(text);
    const bool ok = stop && stop->text ? compile(stop, err) : base_out_of_memory(err);
    if (!ok) sim_stop_release(stop);
    *out = ok ? stop : NULL;
    return ok;
}

sim_stop *sim_stop_retain(sim_stop *stop)
{
    if (stop) stop->ref_count++;
    return stop;
}

void sim_stop_release(sim_stop *stop)
{
    if (!stop || --stop->ref_count) return;
    reference_evaluator_free(&stop->evaluator);
    core_model_free(stop->model);
    free(stop->text);
    free(stop);
}

const char *sim_stop_text(const sim_stop *stop)
{
    return stop->text;
}

bool sim_stop_reads_population(const sim_stop *stop)
{
    return stop && stop->reads_population;
}

bool sim_stop_holds(sim_stop *stop, uint64_t step, uint64_t population)
{
    if (stop->has_answer && population == stop->population) return stop->answer;
    stop->state.time = step;
    stop->model->params[POPULATION].bits = core_bits_of(CORE_FLOAT64, (double)population);
    reference_evaluate(&stop->evaluator, &stop->state, (int64_t[CORE_MAX_AXES]){0}, 1);
    stop->has_answer = !stop->reads_time;
    stop->population = population;
    return stop->answer = stop->evaluator.values[stop->root][0] != 0;
}
