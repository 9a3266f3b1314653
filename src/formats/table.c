#include "formats/table.h"

#include "formats/archive.h"
#include "formats/readers.h"
#include "formats/vti.h"

const formats_entry formats_table[FORMATS_COUNT] = {
    [FORMATS_RLE] = {"RLE", GRIDSTEP_FILE_PATTERN, .read = formats_read_rle, .extension = ".rle",
                     .write = formats_write_rle, .max_states = CORE_MAX_STATES},
    [FORMATS_MACROCELL] = {"macrocell", GRIDSTEP_FILE_PATTERN, .extension = ".mc",
                           .write = formats_write_macrocell, .max_states = CORE_MAX_STATES},
    [FORMATS_PLAINTEXT] = {"plaintext", GRIDSTEP_FILE_PATTERN, .read = formats_read_plaintext,
                           .extension = ".cells", .write = formats_write_plaintext, .max_states = 2,
                           .is_dense = true},
    [FORMATS_LIFE_105] = {"Life 1.05", GRIDSTEP_FILE_PATTERN, .read = formats_read_life},
    [FORMATS_LIFE_106] = {"Life 1.06", GRIDSTEP_FILE_PATTERN, .read = formats_read_life},
    [FORMATS_MCELL] = {"MCell", GRIDSTEP_FILE_PATTERN, .read = formats_read_mcell},
    [FORMATS_RLE3] = {"RLE3", GRIDSTEP_FILE_FIELDS, .extension = ".rle3",
                      .write = formats_write_rle3, .check = formats_check_rle3},
    [FORMATS_NUMBERS] = {"grid of numbers", GRIDSTEP_FILE_ARRAY, .read = formats_read_number_grid},
    [FORMATS_NPY] = {"npy", GRIDSTEP_FILE_ARRAY, .magic = FORMATS_NPY_MAGIC,
                     .read = formats_read_npy, .extension = ".npy", .write = formats_write_npy,
                     .max_states = CORE_MAX_STATES, .holds_fields = true, .is_dense = true},
    [FORMATS_NPZ] = {"npz", GRIDSTEP_FILE_FIELDS, .extension = ".npz", .write = formats_write_npz,
                     .max_states = CORE_MAX_STATES, .holds_fields = true, .holds_constants = true,
                     .is_dense = true},
    [FORMATS_PNG] = {"PNG", GRIDSTEP_FILE_PICTURE, .magic = "\x89PNG", .read = formats_read_png,
                     .extension = ".png", .max_states = CORE_MAX_STATES, .holds_fields = true},
    [FORMATS_VTI] = {"VTK image", GRIDSTEP_FILE_FIELDS, .extension = ".vti",
                     .write = formats_write_vti, .holds_fields = true, .is_dense = true,
                     .spreads = true},
    [FORMATS_PVD] = {"ParaView collection", GRIDSTEP_FILE_SERIES, .extension = ".pvd",
                     .series = &formats_pvd_series, .holds_fields = true, .holds_constants = true,
                     .is_dense = true, .spreads = true},
    [FORMATS_NETCDF] = {"NetCDF", GRIDSTEP_FILE_SERIES, .extension = ".nc",
                        .series = &formats_netcdf_series, .max_states = CORE_MAX_STATES,
                        .holds_fields = true, .holds_constants = true, .is_dense = true},
    [FORMATS_SNAPSHOT] = {"snapshot", GRIDSTEP_FILE_SNAPSHOT, .extension = ARCHIVE_EXTENSION,
                          .max_states = CORE_MAX_STATES, .holds_fields = true},
    [FORMATS_GIF] = {"GIF", GRIDSTEP_FILE_FILM, .extension = ".gif", .max_states = CORE_MAX_STATES,
                     .holds_fields = true},
    [FORMATS_MP4] = {"MP4", GRIDSTEP_FILE_FILM, .extension = ".mp4", .max_states = CORE_MAX_STATES,
                     .holds_fields = true},
};

formats_id formats_by_path(const char *path)
{
    if (base_is_dash(path)) return FORMATS_RLE;
    for (formats_id id = 0; id < FORMATS_COUNT; id++)
        if (formats_table[id].extension && base_has_extension(path, formats_table[id].extension))
            return id;
    return FORMATS_NONE;
}

formats_id formats_by_magic(base_input *in)
{
    for (formats_id id = 0; id < FORMATS_COUNT; id++)
        if (formats_table[id].magic && base_input_starts_with(in, formats_table[id].magic))
            return id;
    return FORMATS_NONE;
}

gridstep_file_kind gridstep_file_kind_of(const char *path)
{
    if (core_is_rule_path(path)) return GRIDSTEP_FILE_RULE;
    if (base_has_extension(path, ".yaml") || base_has_extension(path, ".yml"))
        return GRIDSTEP_FILE_MODEL;
    return formats_table[formats_by_path(path)].kind;
}

bool gridstep_format_at(size_t index, gridstep_format *format)
{
    for (const formats_entry *f = formats_table; f < formats_table + FORMATS_COUNT; f++) {
        if (!f->extension || index--) continue;
        *format = (gridstep_format){f->name, f->extension, f->kind};
        return true;
    }
    return false;
}

static bool holds(const formats_entry *format, const core_job *job)
{
    return job->model ? format->holds_fields : format->max_states > 0;
}

/* Such as ".npy, .png or .snap": those for one state of this job, or all if it is NULL. */
static base_str list_extensions(const core_job *job)
{
    base_str list = {""};
    const char *last = "";
    for (const formats_entry *f = formats_table; f < formats_table + FORMATS_COUNT; f++) {
        if (!f->extension || (job && (!holds(f, job) || f->kind == GRIDSTEP_FILE_FILM))) continue;
        list = base_strf("%s%s%s", list.text, *list.text ? ", " : "", last);
        last = f->extension;
    }
    return base_strf("%s or %s", list.text, last);
}

bool formats_choose(const char *path, const core_job *job, const formats_entry **format,
                    gridstep_error *err)
{
    const formats_entry *f = *format = &formats_table[formats_by_path(path)];
    if (!f->name)
        return base_invalid(err, "cannot write %s: end the name in %s", path,
                            list_extensions(NULL).text);
    if (job && f->check) return f->check(path, job, err);
    if (job && !holds(f, job))
        return base_invalid(err, "cannot write %s: %s is for %s as %s",
                            base_is_dash(path) ? "standard output" : path, f->extension,
                            job->model ? "rules; write a model's fields"
                                       : "models; write a rule's cells",
                            list_extensions(job).text);
    return !job || job->model || job->rule->states <= f->max_states ||
           base_invalid(err, "cannot write %s: %s has two states and the rule has %d; use .rle",
                        path, f->name, job->rule->states);
}
