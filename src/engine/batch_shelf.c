/* The bytes of the inputs that a batch has read, by name. */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "engine/batch.h"
#include "formats/formats.h"

/* Past this much, a file is read again for each member. A pipe cannot be, so it has a limit. */
#define ROOM_FOR_FILES (UINT64_C(256) << 20)
#define LONGEST_STREAM (UINT64_C(1) << 30)

struct gridstep_shelf {
    void *root; /* of tsearch */
    uint64_t bytes;
};

typedef struct {
    char *path;
    unsigned char *data;
    size_t size, capacity;
} entry;

static int by_path(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->path, ((const entry *)b)->path);
}

static void free_entry(void *item)
{
    entry *e = item;
    free(e->path);
    free(e->data);
    free(e);
}

gridstep_shelf *gridstep_shelf_create(void)
{
    return calloc(1, sizeof(gridstep_shelf));
}

void gridstep_shelf_destroy(gridstep_shelf *shelf)
{
    if (shelf) tdestroy(shelf->root, free_entry);
    free(shelf);
}

static bool read_all(base_input *in, entry *e, gridstep_error *err)
{
    for (size_t count = 1; count; e->size += count, in->at += count) {
        count = base_input_look(in, BASE_INPUT_LOOKAHEAD);
        if (e->size + count > LONGEST_STREAM)
            return base_invalid(err, "%s: a batch takes at most %s from a pipe; use a file",
                                in->name, base_bytes(LONGEST_STREAM).text);
        unsigned char *data = base_grow(e->data, &e->capacity, e->size + count + 1, 1);
        if (!data) return base_out_of_memory(err);
        e->data = data;
        memcpy(data + e->size, in->at, count);
    }
    return base_input_ok(in, err);
}

static entry *shelve(gridstep_shelf *shelf, const char *path, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return NULL;
    entry *e = calloc(1, sizeof *e);
    if (e) e->path = strdup(path);
    const bool ok = ((e && e->path) || base_out_of_memory(err)) && read_all(&in, e, err) &&
                    (tsearch(e, &shelf->root, by_path) || base_out_of_memory(err));
    base_input_close(&in);
    if (ok) shelf->bytes += e->size;
    if (!ok && e) free_entry(e);
    return ok ? e : NULL;
}

static bool belongs_on(const gridstep_shelf *shelf, const char *path)
{
    struct stat info;
    if (strcmp(path, "-") == 0) return true;
    if (stat(path, &info) != 0 || S_ISDIR(info.st_mode)) return false;
    return !S_ISREG(info.st_mode) || shelf->bytes + (uint64_t)info.st_size <= ROOM_FOR_FILES;
}

bool engine_shelf_open(gridstep_shelf *shelf, const char *input, base_input *in,
                       gridstep_error *err)
{
    entry *const *found = tfind(&(entry){(char *)input}, &shelf->root, by_path);
    if (!found && !belongs_on(shelf, input)) return formats_open(input, in, err);
    const entry *e = found ? *found : shelve(shelf, input, err);
    if (!e) return false;
    *in = base_input_of_memory(strcmp(input, "-") == 0 ? "standard input" : e->path, e->data,
                               e->size);
    return true;
}
