/* Checks that the disks have room for the files of the last step. Files of earlier steps are not
 * counted: a run that is meant to be stopped by hand has unboundedly many, and a full disk loses
 * none of them. */
#include <sys/resource.h>

#include "apps/cli/files.h"
#include "base/memory.h"
#include "base/numbers.h"

static cli_disk *find_disk(const cli_files *files, dev_t device)
{
    for (size_t i = 0; i < files->disk_count; i++)
        if (files->disks[i].device == device) return &files->disks[i];
    return NULL;
}

static const char *advice_for(const char *path)
{
    const gridstep_file_kind kind = gridstep_file_kind_of(path);
    return kind == GRIDSTEP_FILE_ARRAY || kind == GRIDSTEP_FILE_FIELDS ||
                   kind == GRIDSTEP_FILE_SERIES
               ? "; choose a part with --region"
               : "";
}

static bool check_one_file(const char *path, uint64_t bytes, base_disk disk, gridstep_error *err)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
        return base_fail(
            err, GRIDSTEP_IO,
            "cannot write %s: File too large: it needs %s, and `ulimit -f` allows %s%s", path,
            base_bytes((double)bytes).text, base_bytes((double)limit.rlim_cur).text,
            advice_for(path));
    return (double)bytes <= disk.free_bytes ||
           base_fail(err, GRIDSTEP_IO, "cannot write %s: it needs %s, and the disk has %s free%s",
                     path, base_bytes((double)bytes).text, base_bytes(disk.free_bytes).text,
                     advice_for(path));
}

static uint64_t count_last_files(const cli_name_set *names)
{
    const uint64_t per_input = names->schedule->members_per_input;
    uint64_t count = 0;
    for (uint64_t index = names->low.index, end; index <= names->high.index; index = end) {
        const uint64_t input = index / per_input;
        const uint64_t step = names->has_steps ? names->schedule->ranges[input].last : 0;
        end = BASE_MIN((input + 1) * per_input, names->high.index + 1);
        if (cli_name_set_has(names, (cli_numbers){.index = index, .step = step}))
            count += end - index;
    }
    return count;
}

bool cli_files_reserve(cli_files *files, size_t output, const cli_name_set *names, const char *path,
                       base_disk disk, gridstep_error *err)
{
    const cli_listed_output *listed = &files->outputs[output];
    if (!disk.holds_file || !listed->max_bytes) return true;
    if (!check_one_file(path, listed->max_bytes, disk, err)) return false;
    cli_disk *own = find_disk(files, disk.device);
    if (!own) {
        own = base_grow(files->disks, &files->disk_capacity, files->disk_count + 1, sizeof *own);
        if (!own) return base_out_of_memory(err);
        files->disks = own;
        own += files->disk_count++;
        *own = (cli_disk){.device = disk.device, .output = output, .free_bytes = disk.free_bytes};
    }
    const double bytes = files->sizes_vary ? 0 : (double)listed->file.bytes;
    own->new_bytes += bytes * (double)count_last_files(names);
    if (listed->file.is_rewritten) own->rewritten_bytes = BASE_MAX(own->rewritten_bytes, bytes);
    return true;
}

void cli_files_release(cli_files *files, const struct stat *old)
{
    cli_disk *disk = find_disk(files, old->st_dev);
    if (disk) disk->freed_bytes += (double)old->st_size;
}

bool cli_files_check_space(const cli_files *files, gridstep_error *err)
{
    for (size_t i = 0; i < files->disk_count; i++) {
        const cli_disk *disk = &files->disks[i];
        const double needed = disk->new_bytes + disk->rewritten_bytes - disk->freed_bytes;
        if (needed > disk->free_bytes)
            return base_fail(
                err, GRIDSTEP_IO,
                "cannot write %s: the outputs on its disk need %s%s, and it has %s free",
                files->outputs[disk->output].file.name.text, base_bytes(needed).text,
                disk->rewritten_bytes > 0 ? ", with an old and a new checkpoint side by side" : "",
                base_bytes(disk->free_bytes).text);
    }
    return true;
}
