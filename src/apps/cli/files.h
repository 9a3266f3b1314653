/* The files that a command reads and writes. All are listed before its first step, so that it can
 * be refused if one file would be lost to another, or could not be written in the end. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <sys/stat.h>

#include "apps/cli/name_set.h"
#include "base/output.h"
#include "gridstep.h"

typedef struct {
    const char *path;
    const char *role; /* static; such as "the input" */
    uint64_t member;  /* that reads it */
    bool is_shared;   /* something else reads it too */

    /* A member may save its state over the file that the state came from. That is its INPUT, or the
     * file of --init for one of its fields. */
    bool is_state, fits_picture;
    const char *field;
    bool is_first_field;
} cli_input_file;

/* An option that names files; with {field} in the name, for one field. */
typedef struct {
    const char *option; /* static */
    cli_template name;
    bool holds_state;  /* it is an -o */
    const char *field; /* that it shows; NULL for the default */
    uint64_t bytes;    /* that each file is sure to have */
    bool is_rewritten; /* during the run, so the disk holds two at once */
} cli_output_file;

typedef struct {
    cli_output_file file; /* with the smallest `bytes` of any member */
    uint64_t max_bytes;
    bool *is_written; /* by input */
    char *frames;     /* of a .pvd: the template of its frames' names, which are another output */
} cli_listed_output;

typedef struct {
    dev_t device;
    ino_t inode;
} cli_file_id;

/* The names that an output has in one folder. */
typedef struct {
    cli_file_id folder;
    size_t output;
    cli_numbers numbers; /* those that the folder's name has; for a link, both */
    char *link_target;   /* if it is only the file that a dangling symbolic link would make */
} cli_file_place;

/* A file that exists, and one use of it. */
typedef struct {
    cli_file_id id;
    enum { CLI_USED_AS_OUTPUT, CLI_USED_AS_STREAM, CLI_USED_AS_INPUT } use;
    uint32_t which; /* output, descriptor or input */
    cli_numbers numbers;
} cli_file_use;

/* The output, if any, that replaces a member's INPUT. */
typedef struct {
    const cli_listed_output *output;
    uint64_t step;
} cli_replacement;

typedef struct {
    dev_t device;
    size_t output; /* one of those on it */
    double free_bytes, new_bytes, freed_bytes, rewritten_bytes;
} cli_disk;

typedef struct {
    cli_schedule schedule;
    gridstep_save_params params; /* of every -o, but for the field */
    bool shares_inputs; /* each is read by several members, of which some were not listed */
    bool sizes_vary;    /* members that were not listed may write less than any that were */

    cli_input_file **inputs;
    size_t input_count, input_capacity;
    void *inputs_by_path; /* of tsearch */
    cli_listed_output *outputs;
    size_t output_count, output_capacity;

    /* The rest is what cli_files_check has found. */
    bool is_checked, replaces_inputs;
    cli_replacement *replacements; /* by input */
    cli_file_place *places;        /* sorted by folder */
    size_t place_count, place_capacity;
    cli_file_use *uses; /* sorted by file */
    size_t use_count, use_capacity;
    cli_disk *disks;
    size_t disk_count, disk_capacity;
} cli_files;

/* ---- files.c: listing them ---- */

/* The arguments are those of cli_schedule. NULL if memory ran out. */
cli_files *cli_files_create(uint64_t input_count, uint64_t members_per_input, uint64_t every);

/* Accepts NULL. */
void cli_files_destroy(cli_files *files);

/* Copies the strings. The path may be NULL, "-" or a built-in example. */
bool cli_files_add_input(cli_files *files, cli_input_file input, gridstep_error *err);

/* A gridstep_source_fn, for files that nothing may replace. `files` is a cli_files. */
bool cli_files_add_source(void *files, const gridstep_source *source, gridstep_error *err);

/* Copies the field's name, and borrows the rest. The name may be NULL or "-". */
bool cli_files_add_output(cli_files *files, uint64_t member, cli_output_file output,
                          gridstep_error *err);

/* The same for a .pvd, and for its frames, each of which has `bytes`. */
bool cli_files_add_collection(cli_files *files, uint64_t member, cli_output_file output,
                              gridstep_error *err);

/* Adds one output file, whose name has no placeholders and which holds no state. */
bool cli_files_add_report(cli_files *files, const char *option, const char *path,
                          gridstep_error *err);

/* By the address of its name's text, since two options may give the same. NULL if there is none. */
cli_listed_output *cli_files_find_output(const cli_files *files, const char *pattern,
                                         const char *field);

/* All the names of an output, and the last parts of those in one place. */
cli_name_set cli_files_names(const cli_files *files, const cli_listed_output *output);
cli_name_set cli_files_names_in(const cli_files *files, const cli_file_place *place);

/* ---- file_search.c: finding them on the disk ---- */

/* Fills in the places, the uses and the disks. Fails if some name cannot be written. */
bool cli_files_search(cli_files *files, gridstep_error *err);

/* Orders two cli_file_id, or structs that start with one. */
int cli_compare_file_ids(const void *a, const void *b);

/* Whether the path, or standard input for "-", is a regular file. */
bool cli_find_input(const char *path, cli_file_id *id);

/* Where writing to the path would make a file. The caller frees place->link_target, which is its
 * name in that folder. False if the folder is missing. */
bool cli_find_place(const char *path, cli_file_place *place);

/* ---- file_space.c ---- */

/* Counts the files of these names, which go to this disk. Fails if one alone is too large. */
bool cli_files_reserve(cli_files *files, size_t output, const cli_name_set *names, const char *path,
                       base_disk disk, gridstep_error *err);

/* Counts a file that will be replaced. */
void cli_files_release(cli_files *files, const struct stat *old);

bool cli_files_check_space(const cli_files *files, gridstep_error *err);

/* ---- file_clashes.c ---- */

/* Refuses files that clash or will not fit. Call it once all are listed. */
bool cli_files_check(cli_files *files, gridstep_error *err);

/* Before an -o is written. A run may stop at any step, and a name with that step has not been
 * checked yet. *is_input tells whether the file is the member's own INPUT. */
bool cli_files_check_write(const cli_files *files, const char *pattern, const char *field,
                           cli_numbers numbers, bool *is_input, gridstep_error *err);

/* Whether an output would get this path if it were written at some step. */
bool cli_files_may_write(const cli_files *files, const char *path);

#endif
