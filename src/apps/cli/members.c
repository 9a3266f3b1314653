#include "apps/cli/members.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool add_axis(cli_members *members, const char *text, gridstep_error *err)
{
    cli_vary *vary = &members->axes[members->axis_count++];
    if (!cli_vary_parse(text, vary, err)) return false;
    for (const cli_vary *other = members->axes; other < vary; other++)
        if (other->kind == vary->kind && strcmp(other->target, vary->target) == 0)
            return base_invalid(err, "--vary %s: it is given twice", vary->name);
    return true;
}

static bool check_standard_input(const cli_options *options, gridstep_error *err)
{
    bool is_input = false;
    int readers = 0;
    for (size_t i = 0; i < options->operand_count; i++)
        is_input |= base_is_dash(options->operands[i]);
    for (size_t i = 0; i < options->vary.count; i++) {
        const char *values = strchr(options->vary.items[i], '=');
        readers += values && strcmp(values, "=@-") == 0;
    }
    return readers + is_input <= 1 ||
           base_invalid(err, "standard input can hold one input or one list of values, not more");
}

bool cli_members_read(cli_members *members, const cli_options *options, gridstep_error *err)
{
    members->options = options;
    if (options->vary.count >= CLI_MAX_AXES)
        return base_invalid(err, "--vary: it can be given at most %d times", CLI_MAX_AXES - 1);
    if (!check_standard_input(options, err) ||
        (options->operand_count > 1 &&
         !cli_vary_of_inputs(options->operands, options->operand_count,
                             &members->axes[members->axis_count++], err)))
        return false;
    for (size_t i = 0; i < options->vary.count; i++)
        if (!add_axis(members, options->vary.items[i], err)) return false;
    double count = 1;
    for (size_t axis = 0; axis < members->axis_count; axis++)
        count *= (double)members->axes[axis].count;
    if (count > (double)CLI_MAX_MEMBERS)
        return base_invalid(err, "that makes %.15g members, and a sweep is limited to %" PRIu64,
                            count, CLI_MAX_MEMBERS);
    members->count = (uint64_t)count;
    return true;
}

void cli_members_free(cli_members *members)
{
    for (size_t axis = 0; axis < members->axis_count; axis++) cli_vary_free(&members->axes[axis]);
}

static uint64_t place_on(const cli_members *members, uint64_t index, size_t axis)
{
    for (size_t later = axis + 1; later < members->axis_count; later++)
        index /= members->axes[later].count;
    return index % members->axes[axis].count;
}

const char *cli_member_value(const cli_members *members, uint64_t index, size_t axis,
                             base_str *scratch)
{
    return cli_vary_value(&members->axes[axis], place_on(members, index, axis), scratch);
}

const char *cli_member_input(const cli_members *members, uint64_t index)
{
    const cli_options *o = members->options;
    return o->operands[o->operand_count > 1 ? place_on(members, index, 0) : 0];
}

/* The varied settings come last, so that they override the fixed ones. */
static bool list_settings(const cli_members *members, uint64_t index, const cli_values *common,
                          cli_vary_kind kind, const char *const **out, gridstep_error *err)
{
    char **list = (char **)calloc(common->count + members->axis_count + 1, sizeof(char *));
    *out = (const char *const *)list;
    bool ok = list != NULL;
    for (size_t i = 0; ok && i < common->count; i++, list++) {
        *list = strdup(common->items[i]);
        ok = *list != NULL;
    }
    for (size_t axis = 0; ok && axis < members->axis_count; axis++) {
        if (members->axes[axis].kind != kind) continue;
        base_str scratch;
        *list = base_format("%s=%s", members->axes[axis].target,
                            cli_member_value(members, index, axis, &scratch));
        ok = *list++ != NULL;
    }
    return ok || base_out_of_memory(err);
}

bool cli_member_params(const cli_members *members, uint64_t index, gridstep_sim_params *params,
                       gridstep_error *err)
{
    const cli_options *o = members->options;
    *params = o->sim;
    params->set = params->init = NULL;
    for (size_t axis = 0; axis < members->axis_count; axis++) {
        base_str scratch;
        const char *value = cli_member_value(members, index, axis, &scratch);
        if (members->axes[axis].kind == CLI_VARY_INPUT) params->input = value;
        if (!cli_vary_apply(&members->axes[axis], value, params, err))
            return cli_member_prefix_error(members, index, err);
    }
    return list_settings(members, index, &o->set, CLI_VARY_PARAMETER, &params->set, err) &&
           list_settings(members, index, &o->init, CLI_VARY_INIT, &params->init, err);
}

static void free_settings(const char *const *list)
{
    for (size_t i = 0; list && list[i]; i++) free((void *)list[i]);
    free((void *)list);
}

void cli_member_params_free(gridstep_sim_params *params)
{
    free_settings(params->set);
    free_settings(params->init);
}

bool cli_member_prefix_error(const cli_members *members, uint64_t index, gridstep_error *err)
{
    base_text who = {0};
    base_text_add(&who, "member %" PRIu64, index);
    for (size_t axis = 0; axis < members->axis_count; axis++) {
        const cli_vary *vary = &members->axes[axis];
        base_str scratch;
        const char *value = cli_member_value(members, index, axis, &scratch);
        /* The user must be able to find a file by its name here. */
        base_text_add(&who, "%s%s=%s", axis ? ", " : " (", vary->name,
                      vary->kind >= CLI_VARY_INIT ? value : base_printable(value).text);
        if (vary->file && err->status == GRIDSTEP_INVALID)
            base_text_add(&who, " from %s:%" PRIu64, vary->file,
                          vary->list[place_on(members, index, axis)].line);
    }
    if (!who.failed)
        base_set_error(err, err->status, "%s%s: %s", who.data, members->axis_count ? ")" : "",
                       err->message);
    base_text_free(&who);
    return false;
}

/* Seeds and densities have been checked already. Whether a parameter's value is valid depends only
 * on the model, and a range is valid if its first two values and its last are. Files, sizes and
 * rules must be tried in each combination. */
cli_precheck cli_member_precheck(const cli_members *members, uint64_t index)
{
    int parameters = 0, others = 0;
    bool has_other_rule = false;
    for (size_t axis = members->axis_count; axis--; index /= members->axes[axis].count) {
        const cli_vary *vary = &members->axes[axis];
        const uint64_t place = index % vary->count;
        if (!place || vary->kind == CLI_VARY_INPUT) continue;
        if (vary->kind == CLI_VARY_SEED || vary->kind == CLI_VARY_SOUP) return CLI_PRECHECK_NONE;
        const bool is_parameter = vary->kind == CLI_VARY_PARAMETER;
        if (is_parameter && !vary->list && place > 1 && place < vary->count - 1)
            return CLI_PRECHECK_NONE;
        parameters += is_parameter;
        others += !is_parameter;
        has_other_rule |= vary->kind == CLI_VARY_RULE;
    }
    if (parameters && parameters + others > 1) return CLI_PRECHECK_NONE;
    return has_other_rule ? CLI_PRECHECK_RULE : CLI_PRECHECK_START;
}

/* Rounds an evenly spaced value to one digit more than distinguishes it from its neighbours. */
static double rounded(const cli_vary *vary, const char *text)
{
    const long double spacing = fabsl(vary->high - vary->low) / (long double)vary->count;
    const long double value = strtold(text, NULL), unit = powl(10, floorl(log10l(spacing)) - 1);
    return (double)(unit > 0 ? roundl(value / unit) * unit : value);
}

static void label_of(const void *user, size_t axis, uint64_t place, char *text, size_t size)
{
    const cli_vary *vary = &((const cli_members *)user)->axes[axis];
    base_str scratch;
    const char *value = cli_vary_value(vary, place, &scratch);
    const bool is_path = vary->kind == CLI_VARY_INPUT || vary->kind == CLI_VARY_INIT;
    const char *slash = is_path ? strrchr(value, '/') : NULL;
    if (!vary->list && !vary->is_whole && strlen(value) > 7)
        snprintf(text, size, "%.15g", rounded(vary, value));
    else
        snprintf(text, size, "%s", slash ? slash + 1 : value);
}

gridstep_sheet_axes cli_members_sheet_axes(const cli_members *members)
{
    gridstep_sheet_axes axes = {.count = members->axis_count, .label = label_of, .user = members};
    for (size_t axis = 0; axis < members->axis_count; axis++) {
        axes.names[axis] = members->axes[axis].name;
        axes.counts[axis] = members->axes[axis].count;
    }
    return axes;
}
