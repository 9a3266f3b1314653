#include "apps/cli/files.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

cli_files *cli_files_create(uint64_t input_count, uint64_t members_per_input, uint64_t every)
{
    cli_files *files = calloc(1, sizeof *files);
    if (!files) return NULL;
    files->schedule = (cli_schedule){.every = every,
                                     .input_count = input_count,
                                     .members_per_input = members_per_input,
                                     .ranges = calloc(input_count, sizeof(cli_step_range))};
    files->replacements = calloc(input_count, sizeof *files->replacements);
    if (files->schedule.ranges && files->replacements) return files;
    cli_files_destroy(files);
    return NULL;
}

static void free_input(void *item)
{
    cli_input_file *input = item;
    if (!input) return;
    free((void *)input->path);
    free((void *)input->field);
    free(input);
}

void cli_files_destroy(cli_files *files)
{
    if (!files) return;
    tdestroy(files->inputs_by_path, free_input);
    for (size_t i = 0; i < files->output_count; i++) {
        free((void *)files->outputs[i].file.field);
        free(files->outputs[i].is_written);
        free(files->outputs[i].frames);
    }
    for (size_t i = 0; i < files->place_count; i++) free(files->places[i].link_target);
    free((void *)files->inputs);
    free(files->outputs);
    free(files->places);
    free(files->uses);
    free(files->disks);
    free(files->replacements);
    free(files->schedule.ranges);
    free(files);
}

/* ---- Inputs ---- */

static int by_path(const void *a, const void *b)
{
    return strcmp(((const cli_input_file *)a)->path, ((const cli_input_file *)b)->path);
}

static cli_input_file *copy_input(cli_input_file input)
{
    cli_input_file *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    *copy = input;
    copy->path = strdup(input.path);
    copy->field = input.field ? strdup(input.field) : NULL;
    if (copy->path && (copy->field || !input.field)) return copy;
    free_input(copy);
    return NULL;
}

bool cli_files_add_input(cli_files *files, cli_input_file input, gridstep_error *err)
{
    if (!input.path) return true;
    cli_input_file *const *found =
        (cli_input_file *const *)tfind(&input, &files->inputs_by_path, by_path);
    if (found) {
        (*found)->is_shared = true;
        return true;
    }
    cli_input_file **inputs = (cli_input_file **)base_grow(
        (void *)files->inputs, &files->input_capacity, files->input_count + 1, sizeof(void *));
    if (inputs) files->inputs = inputs;
    cli_input_file *copy = inputs ? copy_input(input) : NULL;
    if (!copy || !tsearch(copy, &files->inputs_by_path, by_path)) {
        free_input(copy);
        return base_out_of_memory(err);
    }
    inputs[files->input_count++] = copy;
    return true;
}

bool cli_files_add_source(void *files, const gridstep_source *source, gridstep_error *err)
{
    static const char *const roles[] = {[GRIDSTEP_SOURCE_RULE] = "the rule file",
                                        [GRIDSTEP_SOURCE_INIT] = "the --init array",
                                        [GRIDSTEP_SOURCE_TABLE] = "a table",
                                        [GRIDSTEP_SOURCE_MODEL_FILE] = "the model's array"};
    return cli_files_add_input(
        files, (cli_input_file){.path = source->path, .role = roles[source->kind]}, err);
}

/* ---- Outputs ---- */

cli_listed_output *cli_files_find_output(const cli_files *files, const char *pattern,
                                         const char *field)
{
    for (size_t i = 0; i < files->output_count; i++) {
        const cli_output_file *file = &files->outputs[i].file;
        if (file->name.text == pattern &&
            (file->field && field ? strcmp(file->field, field) == 0 : file->field == field))
            return &files->outputs[i];
    }
    return NULL;
}

static cli_listed_output *append_output(cli_files *files, cli_output_file file)
{
    cli_listed_output *outputs = base_grow(files->outputs, &files->output_capacity,
                                           files->output_count + 1, sizeof *outputs);
    if (!outputs) return NULL;
    files->outputs = outputs;
    cli_listed_output *output = &outputs[files->output_count++];
    *output = (cli_listed_output){.file = file,
                                  .is_written = calloc(files->schedule.input_count, sizeof(bool))};
    if (file.field) output->file.field = output->file.name.field = strdup(file.field);
    return output->is_written && (output->file.field || !file.field) ? output : NULL;
}

bool cli_files_add_output(cli_files *files, uint64_t member, cli_output_file output,
                          gridstep_error *err)
{
    if (!output.name.text || base_is_dash(output.name.text)) return true;
    cli_listed_output *listed = cli_files_find_output(files, output.name.text, output.field);
    if (!listed) listed = append_output(files, output);
    if (!listed) return base_out_of_memory(err);
    listed->is_written[member / files->schedule.members_per_input] = true;
    if (output.bytes < listed->file.bytes) listed->file.bytes = output.bytes;
    if (output.bytes > listed->max_bytes) listed->max_bytes = output.bytes;
    return true;
}

bool cli_files_add_collection(cli_files *files, uint64_t member, cli_output_file output,
                              gridstep_error *err)
{
    const char *name = output.name.text;
    cli_output_file frames = {.option = "the .pvd's frame",
                              .name = output.name,
                              .field = output.field,
                              .bytes = output.bytes};
    output.bytes = 0;
    if (!cli_files_add_output(files, member, output, err)) return false;
    cli_listed_output *list = cli_files_find_output(files, name, output.field);
    if (!list->frames)
        list->frames = base_format("%.*s_{step:0%d}.vti", (int)(strrchr(name, '.') - name), name,
                                   GRIDSTEP_FRAME_DIGITS);
    frames.name.text = list->frames;
    return list->frames ? cli_files_add_output(files, member, frames, err)
                        : base_out_of_memory(err);
}

bool cli_files_add_report(cli_files *files, const char *option, const char *path,
                          gridstep_error *err)
{
    return cli_files_add_output(files, 0, (cli_output_file){.option = option, .name.text = path},
                                err);
}

cli_name_set cli_files_names(const cli_files *files, const cli_listed_output *output)
{
    const cli_schedule *schedule = &files->schedule;
    const cli_template name = output->file.name;
    const unsigned used = cli_template_in_folder(name) | cli_template_in_file(name);
    const uint64_t members = schedule->input_count * schedule->members_per_input;
    return (cli_name_set){.name = name,
                          .schedule = schedule,
                          .is_written = output->is_written,
                          .has_steps = used & CLI_STEP,
                          .high = {.index = used & CLI_INDEX ? members - 1 : 0,
                                   .step = used & CLI_STEP ? INT64_MAX : 0}};
}

cli_name_set cli_files_names_in(const cli_files *files, const cli_file_place *place)
{
    cli_name_set set = cli_files_names(files, &files->outputs[place->output]);
    const unsigned fixed =
        place->link_target ? CLI_INDEX | CLI_STEP : cli_template_in_folder(set.name);
    if (fixed & CLI_INDEX) set.low.index = set.high.index = place->numbers.index;
    if (fixed & CLI_STEP) set.low.step = set.high.step = place->numbers.step;
    set.name = place->link_target ? (cli_template){.text = place->link_target}
                                  : cli_template_file(set.name);
    return set;
}
