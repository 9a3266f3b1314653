/* Output files that appear whole or not at all. The bytes go to a hidden file in the same folder,
 * which takes the real name only once it is complete and on disk. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <stdio.h>
#include <sys/types.h>

#include "base/input.h"

typedef struct {
    FILE *stream;    /* write here; errors are picked up by base_output_check and _commit */
    char *name;      /* for messages */
    char *target;    /* the file to replace; NULL for a pipe, a device or standard output */
    char *temp_path; /* the temporary file's name, while it has one */
    bool is_published;
    int64_t published_bytes;
} base_output;

/* "-" is standard output. After success, end with base_output_commit or base_output_discard. */
bool base_output_open(base_output *out, const char *path, gridstep_error *err);

/* Whether base_output_open would succeed. Leaves no trace. */
bool base_output_is_writable(const char *path, gridstep_error *err);

typedef struct {
    bool holds_file; /* false for a pipe, a device or standard output */
    dev_t device;
    double free_bytes; /* infinite if it is not known */
} base_disk;

/* base_output_is_writable, which also describes the disk that the file would be on. */
bool base_output_probe(const char *path, base_disk *disk, gridstep_error *err);

/* Fails at once if the disk has no room for `bytes`. */
bool base_output_check_space(const base_output *out, uint64_t bytes, gridstep_error *err);

/* Fails if a write has failed or the thread's callback cancels, so that a long write can stop
 * early. */
bool base_output_check(const base_output *out, gridstep_error *err);

/* Sets the calling thread's cancellation callback, or NULL for none. To cancel, the callback
 * fills in err and returns false. */
typedef bool base_output_watch_fn(void *context, const base_output *out, gridstep_error *err);
void base_output_watch(base_output_watch_fn *should_continue, void *context);

/* Gives the temporary file a name, out->temp_path, and gives up its lock, for a library that opens
 * and locks files itself. Fails for a pipe or a device. */
bool base_output_lend(base_output *out, gridstep_error *err);

/* base_output_publish gives the file its final name and keeps it open; each later call makes
 * more of it visible. base_output_sync flushes the published part to disk, and may be called
 * from any thread. */
bool base_output_publish(base_output *out, gridstep_error *err);
bool base_output_sync(const base_output *out, gridstep_error *err);

bool base_output_commit(base_output *out, gridstep_error *err);

/* Closes the output, and deletes it if it was never published. A published file keeps the later
 * writes too, unless one of them failed. Harmless on a zeroed or committed output. */
void base_output_discard(base_output *out);

/* Commits the output if `is_complete`, and otherwise discards it. */
bool base_output_close(base_output *out, bool is_complete, gridstep_error *err);

/* Both return a string for the caller to free, or NULL if memory ran out. A folder ends in a slash.
 * base_follow_links gives the path that writing would create, after following symbolic links. */
char *base_folder_of(const char *path);
char *base_follow_links(const char *path);

/* $TMPDIR, or else /tmp. */
const char *base_temporary_folder(void);

/* An anonymous temporary file, open for writing and reading. NULL after a failure. */
FILE *base_scratch_file(gridstep_error *err);

/* Copies up to `limit` bytes of the input to a scratch file, for random access, and counts them in
 * *size. NULL after a failure. */
FILE *base_spool(base_input *in, uint64_t limit, uint64_t *size, gridstep_error *err);

#endif
