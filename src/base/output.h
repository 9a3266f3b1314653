/* Output files that appear whole or not at all. The bytes go to a hidden file in the same folder,
 * which takes the real name only once it is complete and on disk. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    FILE *stream; /* write here; errors are picked up by base_output_check and _commit */
    char *name;   /* for messages */
    char *target; /* the file to replace; NULL for a pipe, a device or standard output */
    char *draft;  /* the hidden file's name, while it has one */
    bool is_published;
    int64_t published_bytes;
} base_output;

/* "-" is standard output. After success, end with base_output_commit or base_output_abandon. */
bool base_output_open(base_output *out, const char *path, gridstep_error *err);

/* Whether base_output_open would succeed. Leaves no trace. */
bool base_output_possible(const char *path, gridstep_error *err);

typedef struct {
    bool holds_file; /* false for a pipe, a device or standard output */
    dev_t device;
    double free_bytes; /* infinite if it is not known */
} base_disk;

/* The same, and tells of the disk that the file would be on. */
bool base_output_probe(const char *path, base_disk *disk, gridstep_error *err);

/* Fails at once if the disk has no room for `bytes`. */
bool base_output_expect(const base_output *out, uint64_t bytes, gridstep_error *err);

/* Fails if a write has failed or the thread's watcher objects, so that a long writer can give up
 * early. */
bool base_output_check(const base_output *out, gridstep_error *err);

/* Sets the calling thread's watcher, which may be NULL. It fills in err if it returns false. */
typedef bool base_output_watch_fn(void *context, const base_output *out, gridstep_error *err);
void base_output_watch(base_output_watch_fn *may_go_on, void *context);

/* Gives the file its name as it is so far, and keeps it open for more. From then on the first makes
 * what was written visible, and the second, which any thread may call, puts that on the disk. */
bool base_output_publish(base_output *out, gridstep_error *err);
bool base_output_sync(const base_output *out, gridstep_error *err);

bool base_output_commit(base_output *out, gridstep_error *err);

/* Discards a file that was never published. One that was keeps what has been written since, unless
 * some of that failed. Harmless on a zeroed or committed output. */
void base_output_abandon(base_output *out);

/* Commits an output that is whole, and abandons any other. */
bool base_output_close(base_output *out, bool is_whole, gridstep_error *err);

/* Both give a string for the caller to free, or NULL if memory ran out. The first ends in a slash.
 * The second is where writing to the path would make a file, at the end of any symbolic links. */
char *base_folder_of(const char *path);
char *base_follow_links(const char *path);

/* $TMPDIR, or else /tmp. */
const char *base_temporary_folder(void);

/* A file with no name there, for writing and reading. NULL after a failure. */
FILE *base_scratch_file(gridstep_error *err);

#endif
