/* Finds the folders that the outputs go to, and the files that are there already. gridstep makes no
 * folder, so this takes as long as there are things on the disk, however many names there are. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/files.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "gridstep.h"

/* Up to this many names are looked up one by one. For more, their folder is listed. */
enum { FEW_NAMES = 256 };

static cli_file_id id_of(const struct stat *info)
{
    return (cli_file_id){.device = info->st_dev, .inode = info->st_ino};
}

int cli_compare_file_ids(const void *a, const void *b)
{
    const cli_file_id *x = a, *y = b;
    if (x->device != y->device) return x->device < y->device ? -1 : 1;
    return (x->inode > y->inode) - (x->inode < y->inode);
}

bool cli_find_input(const char *path, cli_file_id *id)
{
    struct stat info = {0};
    const int failed = base_is_dash(path) ? fstat(STDIN_FILENO, &info) : stat(path, &info);
    *id = id_of(&info);
    return !failed && S_ISREG(info.st_mode);
}

static bool find_folder(const char *path, cli_file_id *id)
{
    char *folder = base_folder_of(path);
    struct stat info = {0};
    const bool is_there = folder && stat(folder, &info) == 0;
    *id = id_of(&info);
    free(folder);
    return is_there;
}

bool cli_find_place(const char *path, cli_file_place *place)
{
    char *target = base_follow_links(path);
    const bool is_there = target && find_folder(target, &place->folder);
    place->link_target =
        is_there ? strdup(cli_template_file((cli_template){.text = target}).text) : NULL;
    free(target);
    return place->link_target != NULL;
}

/* Takes over its `link_target`. */
static bool add_place(cli_files *files, cli_file_place place, gridstep_error *err)
{
    cli_file_place *places =
        base_grow(files->places, &files->place_capacity, files->place_count + 1, sizeof place);
    if (!places) {
        free(place.link_target);
        return base_out_of_memory(err);
    }
    files->places = places;
    places[files->place_count++] = place;
    return true;
}

static bool add_use(cli_files *files, cli_file_use use, gridstep_error *err)
{
    cli_file_use *uses =
        base_grow(files->uses, &files->use_capacity, files->use_count + 1, sizeof use);
    if (!uses) return base_out_of_memory(err);
    files->uses = uses;
    uses[files->use_count++] = use;
    return true;
}

/* ---- Folders ---- */

/* Only the folder's longest name is checked: if that can be written, all can. */
static bool add_folder(cli_files *files, size_t output, cli_numbers numbers, gridstep_error *err)
{
    cli_file_place place = {.output = output, .numbers = numbers};
    const cli_name_set names = cli_files_names_in(files, &place);
    base_text path = {0};
    cli_template_fill(files->outputs[output].file.name, cli_name_set_longest(&names), &path);
    base_disk disk;
    const bool is_film = files->outputs[output].file.holds_state &&
                         gridstep_file_kind_of(names.name.text) == GRIDSTEP_FILE_FILM;
    const bool ok = base_text_ok(&path, err) && base_output_probe(path.data, &disk, err) &&
                    (!is_film || gridstep_check_output(path.data, NULL, err) == GRIDSTEP_OK) &&
                    cli_files_reserve(files, output, &names, path.data, disk, err) &&
                    (!find_folder(path.data, &place.folder) || add_place(files, place, err));
    base_text_free(&path);
    return ok;
}

/* The first step from at->step on at which any member writes. */
static bool seek_step(const cli_name_set *names, cli_numbers *at)
{
    uint64_t earliest = UINT64_MAX;
    for (uint64_t input = 0; input < names->schedule->input_count; input++) {
        cli_name_set member = *names;
        member.low.index = member.high.index = input * names->schedule->members_per_input;
        cli_numbers own = {.index = member.low.index, .step = at->step};
        if (cli_name_set_seek(&member, &own)) earliest = BASE_MIN(earliest, own.step);
    }
    at->step = earliest;
    return earliest != UINT64_MAX;
}

static bool add_folders(cli_files *files, size_t output, gridstep_error *err)
{
    const cli_name_set names = cli_files_names(files, &files->outputs[output]);
    const unsigned numbered = cli_template_in_folder(names.name) & (CLI_INDEX | CLI_STEP);
    if (!numbered) return add_folder(files, output, (cli_numbers){0}, err);
    for (cli_numbers at = {0};
         numbered == CLI_STEP ? seek_step(&names, &at) : cli_name_set_seek(&names, &at);) {
        if (!add_folder(files, output, at, err)) return false;
        if (numbered & CLI_STEP)
            at.step++;
        else
            at = (cli_numbers){.index = at.index + 1};
    }
    return true;
}

/* ---- Files ---- */

static bool look_at_path(cli_files *files, size_t output, cli_numbers numbers, const char *path,
                         gridstep_error *err)
{
    struct stat info;
    if (lstat(path, &info) != 0) return true;
    const bool is_plain = S_ISREG(info.st_mode) && access(path, W_OK) == 0;
    if (!is_plain && !base_output_is_writable(path, err)) return false;
    if (!is_plain && stat(path, &info) != 0) {
        cli_file_place place = {.output = output, .numbers = numbers};
        return !cli_find_place(path, &place) || add_place(files, place, err);
    }
    if (!S_ISREG(info.st_mode)) return true; /* a pipe or a device has nothing to lose */
    cli_files_release(files, &info);
    return add_use(files,
                   (cli_file_use){.id = id_of(&info),
                                  .use = CLI_USED_AS_OUTPUT,
                                  .which = (uint32_t)output,
                                  .numbers = numbers},
                   err);
}

static bool look_at(cli_files *files, size_t output, cli_numbers numbers, gridstep_error *err)
{
    base_text path = {0};
    cli_template_fill(files->outputs[output].file.name, numbers, &path);
    const bool ok =
        base_text_ok(&path, err) && look_at_path(files, output, numbers, path.data, err);
    base_text_free(&path);
    return ok;
}

static bool has_few(const cli_name_set *names)
{
    int count = 0;
    for (cli_numbers at = {0}; count <= FEW_NAMES && cli_name_set_seek(names, &at); at.step++)
        count++;
    return count <= FEW_NAMES;
}

static bool look_through_folder(cli_files *files, size_t output, const cli_name_set *names,
                                gridstep_error *err)
{
    base_text path = {0};
    cli_template_fill(files->outputs[output].file.name, names->low, &path);
    char *folder = path.failed ? NULL : base_folder_of(path.data);
    DIR *listing = folder ? opendir(folder) : NULL;
    bool ok = listing || base_fail(err, GRIDSTEP_IO, "cannot list the folder of %s: %s",
                                   files->outputs[output].file.name.text, strerror(errno));
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        cli_numbers numbers;
        if (cli_name_set_find(names, entry->d_name, &numbers))
            ok = look_at(files, output, numbers, err);
    }
    if (listing) closedir(listing);
    free(folder);
    base_text_free(&path);
    return ok;
}

static bool add_old_outputs(cli_files *files, cli_file_place place, gridstep_error *err)
{
    const cli_name_set names = cli_files_names_in(files, &place);
    if (!has_few(&names)) return look_through_folder(files, place.output, &names, err);
    for (cli_numbers at = {0}; cli_name_set_seek(&names, &at); at.step++)
        if (!look_at(files, place.output, at, err)) return false;
    return true;
}

static bool add_inputs_and_streams(cli_files *files, gridstep_error *err)
{
    for (uint32_t i = 0; i < files->input_count; i++) {
        cli_file_use use = {.use = CLI_USED_AS_INPUT, .which = i};
        if (cli_find_input(files->inputs[i]->path, &use.id) && !add_use(files, use, err))
            return false;
    }
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat info;
        if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) continue;
        const cli_file_use use = {
            .id = id_of(&info), .use = CLI_USED_AS_STREAM, .which = (uint32_t)fd};
        if (!add_use(files, use, err)) return false;
    }
    return true;
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_folder(const void *first, const void *second)
{
    const cli_file_place *a = first, *b = second;
    const int by_id = cli_compare_file_ids(a, b);
    return by_id ? by_id : order(a->output, b->output);
}

static int by_file(const void *first, const void *second)
{
    const cli_file_use *a = first, *b = second;
    const int by_id = cli_compare_file_ids(a, b);
    return by_id ? by_id : a->use != b->use ? order(a->use, b->use) : order(a->which, b->which);
}

bool cli_files_search(cli_files *files, gridstep_error *err)
{
    for (size_t i = 0; i < files->output_count; i++)
        if (!add_folders(files, i, err)) return false;
    /* Links add places of their own, at the end. */
    for (size_t i = 0, count = files->place_count; i < count; i++)
        if (!add_old_outputs(files, files->places[i], err)) return false;
    if (!add_inputs_and_streams(files, err)) return false;
    if (files->places) qsort(files->places, files->place_count, sizeof *files->places, by_folder);
    if (files->uses) qsort(files->uses, files->use_count, sizeof *files->uses, by_file);
    return true;
}
