/* Refuses two uses of one file. A file that exists is known by its device and inode, and one that
 * does not by those of its folder, and its name there. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/files.h"

/* One file of an output. */
typedef struct {
    const cli_listed_output *output;
    cli_numbers numbers;
} target;

static target target_of(const cli_files *files, const cli_file_use *use)
{
    return (target){.output = &files->outputs[use->which], .numbers = use->numbers};
}

/* ---- Messages ---- */

/* Such as "-o c{index}{step}.rle (c110.rle, for member 1 at step 10)". */
static void describe(target t, base_text *text)
{
    const cli_template name = t.output->file.name;
    const unsigned used = cli_template_in_folder(name) | cli_template_in_file(name);
    base_text_add(text, "%s %s", t.output->file.option, name.text);
    if (!used) return;
    base_text_add(text, " (");
    cli_template_fill(name, t.numbers, text);
    if (used & (CLI_INDEX | CLI_STEP)) base_text_add(text, ",");
    if (used & CLI_INDEX) base_text_add(text, " for member %" PRIu64, t.numbers.index);
    if (used & CLI_STEP) base_text_add(text, " at step %" PRIu64, t.numbers.step);
    base_text_add(text, ")");
}

/* Frees the message. Returns false. */
static bool refuse(base_text *message, gridstep_error *err)
{
    if (base_text_ok(message, err)) base_set_error(err, GRIDSTEP_INVALID, "%s", message->data);
    base_text_free(message);
    return false;
}

static bool refuse_pair(target a, target b, gridstep_error *err)
{
    base_text message = {0};
    describe(a, &message);
    base_text_add(&message, " and ");
    describe(b, &message);
    const bool has_both = (cli_template_in_file(a.output->file.name) & (CLI_INDEX | CLI_STEP)) ==
                          (CLI_INDEX | CLI_STEP);
    base_text_add(&message, " are the same file; %s",
                  a.output == b.output && has_both ? "put a separator such as - between the numbers"
                                                   : "give each a name of its own");
    return refuse(&message, err);
}

static bool refuse_stream(target t, uint32_t descriptor, gridstep_error *err)
{
    base_text message = {0};
    describe(t, &message);
    base_text_add(&message, " is the file that standard %s goes to; choose another name%s",
                  descriptor == STDOUT_FILENO ? "output" : "error",
                  descriptor == STDOUT_FILENO ? ", or - to print it" : "");
    return refuse(&message, err);
}

static const char *name_of(const cli_input_file *input)
{
    return base_is_dash(input->path) ? "on standard input" : input->path;
}

/* ---- Files that exist ---- */

/* The may_replace functions put the reason for a refusal in *why, if they know one. */
static bool may_replace_field(const cli_input_file *input, const cli_output_file *output,
                              const char *path, gridstep_error *why)
{
    const bool is_same_field =
        output->field ? strcmp(output->field, input->field) == 0 : input->is_first_field;
    return (is_same_field && (gridstep_file_kind_of(path) == GRIDSTEP_FILE_ARRAY)) ||
           base_invalid(why, "it holds field '%s', and would get something else", input->field);
}

static bool may_replace_state(const cli_input_file *input, const gridstep_save_params *params,
                              const char *path, gridstep_error *why)
{
    if (gridstep_check_overwrite(base_is_dash(input->path) ? path : input->path, path, why) !=
        GRIDSTEP_OK)
        return false;
    return gridstep_file_kind_of(path) != GRIDSTEP_FILE_PICTURE ||
           (input->fits_picture && params->scale <= 1 && !params->palette) ||
           base_invalid(why, "the new picture might not give the cells back");
}

static bool may_replace(const cli_files *files, const cli_input_file *input, target t,
                        const char *path, gridstep_error *why)
{
    const cli_output_file *output = &t.output->file;
    if (!output->holds_state || (!input->is_state && !input->field)) return false;
    if (input->member != t.numbers.index)
        return base_invalid(why, "member %" PRIu64 " starts from it", input->member);
    if (input->is_shared || files->shares_inputs)
        return base_invalid(why, "something else starts from it too");
    if (files->params.region && (gridstep_file_kind_of(path) == GRIDSTEP_FILE_ARRAY ||
                                 gridstep_file_kind_of(path) == GRIDSTEP_FILE_PICTURE))
        return base_invalid(why, "--region would leave out a part of it");
    return input->is_state ? may_replace_state(input, &files->params, path, why)
                           : may_replace_field(input, output, path, why);
}

static bool check_input(const cli_files *files, const cli_input_file *input, target t,
                        gridstep_error *err)
{
    base_text text = {0};
    gridstep_error why = {0};
    cli_template_fill(t.output->file.name, t.numbers, &text);
    const bool ok = !text.failed && may_replace(files, input, t, text.data, &why);
    base_text_free(&text);
    if (ok) return true;
    describe(t, &text);
    base_text_add(&text, " would replace %s %s%s%s; choose another name", input->role,
                  name_of(input), why.status ? ": " : "", why.status ? why.message : "");
    gridstep_error_clear(&why);
    return refuse(&text, err);
}

static bool check_against(const cli_files *files, target t, const cli_file_use *other,
                          gridstep_error *err)
{
    switch (other->use) {
    case CLI_USED_AS_OUTPUT: return refuse_pair(t, target_of(files, other), err);
    case CLI_USED_AS_STREAM: return refuse_stream(t, other->which, err);
    default: return check_input(files, files->inputs[other->which], t, err);
    }
}

/* Of the uses of a file, `first` is one that writes to it if any does. */
static bool check_use(cli_files *files, const cli_file_use *first, const cli_file_use *other,
                      gridstep_error *err)
{
    const cli_input_file *input =
        other->use == CLI_USED_AS_INPUT ? files->inputs[other->which] : NULL;
    if (first->use != CLI_USED_AS_OUTPUT)
        return !input || first->use != CLI_USED_AS_STREAM || first->which != STDOUT_FILENO ||
               base_invalid(err, "standard output goes to %s %s; send it to another file",
                            input->role, name_of(input));
    const target t = target_of(files, first);
    if (!check_against(files, t, other, err)) return false;
    files->replaces_inputs = true;
    if (input && input->is_state)
        files->replacements[input->member / files->schedule.members_per_input] =
            (cli_replacement){.output = t.output, .step = t.numbers.step};
    return true;
}

/* An output's inode passes to other files once it is replaced, so only the other uses are kept. */
static bool check_uses(cli_files *files, gridstep_error *err)
{
    size_t kept = 0;
    cli_file_use first = {0};
    for (size_t i = 0; i < files->use_count; i++) {
        const cli_file_use use = files->uses[i];
        if (!i || cli_compare_file_ids(&first, &use) != 0)
            first = use;
        else if (!check_use(files, &first, &use, err))
            return false;
        if (use.use != CLI_USED_AS_OUTPUT) files->uses[kept++] = use;
    }
    files->use_count = kept;
    return true;
}

/* ---- Names ---- */

static bool check_folder(const cli_files *files, const cli_file_place *places, size_t count,
                         gridstep_error *err)
{
    cli_name_set *sets = calloc(count, sizeof *sets);
    if (!sets) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) sets[i] = cli_files_names_in(files, &places[i]);
    cli_names_repeat repeat;
    const bool ok = cli_name_sets_compare(sets, count, &repeat, err);
    free(sets);
    if (!ok || repeat.verdict == CLI_NAMES_DIFFER) return ok;
    const bool is_swapped = repeat.sets[0] > repeat.sets[1];
    target pair[2];
    for (int i = 0; i < 2; i++)
        pair[i ^ is_swapped] = (target){.output = &files->outputs[places[repeat.sets[i]].output],
                                        .numbers = repeat.numbers[i]};
    if (repeat.verdict == CLI_NAMES_REPEAT) return refuse_pair(pair[0], pair[1], err);
    return base_invalid(err,
                        "%s and %s have too many names, too much alike, to be sure that no two are "
                        "the same; put a separator such as - round each number",
                        pair[0].output->file.name.text, pair[1].output->file.name.text);
}

static bool check_names(const cli_files *files, gridstep_error *err)
{
    for (size_t first = 0, end; first < files->place_count; first = end) {
        const cli_file_place *places = files->places;
        end = first + 1;
        while (end < files->place_count && cli_compare_file_ids(&places[first], &places[end]) == 0)
            end++;
        if (!check_folder(files, places + first, end - first, err)) return false;
    }
    return true;
}

bool cli_files_check(cli_files *files, gridstep_error *err)
{
    files->is_checked = cli_files_search(files, err) && check_uses(files, err) &&
                        check_names(files, err) && cli_files_check_space(files, err);
    return files->is_checked;
}

/* ---- Names that were not foreseen ---- */

/* The range of the sorted items that start with this id. */
static size_t find_range(const cli_file_id *id, const void *items, size_t count, size_t size,
                         size_t *end)
{
    const char *const bytes = items;
    const char *found = count ? bsearch(id, items, count, size, cli_compare_file_ids) : NULL;
    size_t first = *end = found ? (size_t)(found - bytes) / size : 0;
    while (found && first && cli_compare_file_ids(id, bytes + (first - 1) * size) == 0) first--;
    while (found && *end < count && cli_compare_file_ids(id, bytes + *end * size) == 0) ++*end;
    return first;
}

static bool check_late_file(const cli_files *files, target t, const char *path, bool *is_input,
                            gridstep_error *err)
{
    cli_file_id id, now;
    if (!cli_find_input(path, &id)) return true;
    size_t end;
    for (size_t i = find_range(&id, files->uses, files->use_count, sizeof *files->uses, &end);
         i < end; i++) {
        const cli_file_use *use = &files->uses[i];
        const cli_input_file *input =
            use->use == CLI_USED_AS_INPUT ? files->inputs[use->which] : NULL;
        /* If an input has been replaced since it was listed, its old inode may now be another
         * file's. */
        if (input && (!cli_find_input(input->path, &now) || cli_compare_file_ids(&id, &now) != 0))
            continue;
        if (!check_against(files, t, use, err)) return false;
        *is_input |= input && input->is_state;
    }
    return true;
}

static bool accept_any(const void *context, cli_numbers numbers)
{
    (void)context;
    (void)numbers;
    return true;
}

/* The output that has this path: at one of its steps, or else at any. Its `output` may be NULL. */
static target find_target(const cli_files *files, const char *path, bool at_any_step)
{
    target t = {0};
    cli_file_place own = {0};
    if (!cli_find_place(path, &own)) return t;
    size_t end;
    for (size_t i = find_range(&own.folder, files->places, files->place_count, sizeof own, &end);
         i < end && !t.output; i++) {
        const cli_name_set names = cli_files_names_in(files, &files->places[i]);
        if (at_any_step
                ? cli_template_match(names.name, own.link_target, accept_any, NULL, &t.numbers)
                : cli_name_set_find(&names, own.link_target, &t.numbers))
            t.output = &files->outputs[files->places[i].output];
    }
    free(own.link_target);
    return t;
}

static bool check_late(const cli_files *files, target t, bool *is_input, gridstep_error *err)
{
    base_text path = {0};
    cli_template_fill(t.output->file.name, t.numbers, &path);
    bool ok = base_text_ok(&path, err) && check_late_file(files, t, path.data, is_input, err);
    const target other = ok ? find_target(files, path.data, false) : (target){0};
    if (other.output) ok = refuse_pair(t, other, err);
    base_text_free(&path);
    return ok;
}

bool cli_files_check_write(const cli_files *files, const char *pattern, const char *field,
                           cli_numbers numbers, bool *is_input, gridstep_error *err)
{
    *is_input = false;
    const cli_listed_output *output = cli_files_find_output(files, pattern, field);
    if (!output) return true; /* standard output */
    if (output->frames)
        return cli_files_check_write(files, output->frames, field, numbers, is_input, err);
    const cli_name_set names = cli_files_names(files, output);
    if (!names.has_steps) numbers.step = 0;
    if (!cli_name_set_has(&names, numbers))
        return check_late(files, (target){.output = output, .numbers = numbers}, is_input, err);
    const cli_replacement *own =
        &files->replacements[numbers.index / files->schedule.members_per_input];
    *is_input = own->output == output && own->step == numbers.step;
    return true;
}

bool cli_files_may_write(const cli_files *files, const char *path)
{
    return find_target(files, path, true).output != NULL;
}
