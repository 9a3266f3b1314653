/* The bytes of the inputs that a batch has read, by name. */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/formats.h"
#include "sim/batch.h"
#include "sim/setup.h"

/* Past this much, a file is read again for each member. A pipe cannot be, so it has a limit. */
#define ROOM_FOR_FILES (UINT64_C(64) << 20)
#define LONGEST_STREAM (UINT64_C(1) << 30)

struct gridstep_shelf {
    void *root; /* of tsearch */
    uint64_t file_bytes;
};

typedef struct {
    char *path;
    base_text text; /* with no data for a file that is read each time */
} entry;

static int by_path(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->path, ((const entry *)b)->path);
}

static void free_entry(void *item)
{
    entry *e = item;
    free(e->path);
    base_text_free(&e->text);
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

/* Whatever keeps a file off the shelf, its reader may yet manage it, or will say why not. */
static bool read_all(gridstep_shelf *shelf, base_input *in, bool is_stream, base_text *text,
                     gridstep_error *err)
{
    if (is_stream)
        return base_input_read_all(in, LONGEST_STREAM, "a batch's piped input", text, err);
    gridstep_error ignored = {0};
    if (!base_input_read_all(in, ROOM_FOR_FILES - shelf->file_bytes, "", text, &ignored))
        base_text_free(text);
    gridstep_error_clear(&ignored);
    shelf->file_bytes += text->length;
    return true;
}

static entry *shelve(gridstep_shelf *shelf, const char *path, bool is_stream, gridstep_error *err)
{
    base_input in;
    if (!base_input_open(&in, path, err)) return NULL;
    entry *e = calloc(1, sizeof *e);
    if (e) e->path = strdup(path);
    const bool ok = ((e && e->path) || base_out_of_memory(err)) &&
                    read_all(shelf, &in, is_stream, &e->text, err) &&
                    (tsearch(e, &shelf->root, by_path) || base_out_of_memory(err));
    base_input_close(&in);
    if (!ok && e) free_entry(e);
    return ok ? e : NULL;
}

static bool fetch(gridstep_shelf *shelf, const gridstep_sim_params *params, base_input *in,
                  gridstep_error *err)
{
    if (params->text) return sim_open_input(params, in, err);
    const char *input = params->input;
    entry *const *found = (entry *const *)tfind(&(entry){(char *)input}, &shelf->root, by_path);
    const bool is_standard = base_is_dash(input);
    struct stat info = {0};
    if (!found && !is_standard && (stat(input, &info) != 0 || S_ISDIR(info.st_mode)))
        return formats_open(input, in, err); /* an example, or a mistake */
    const entry *e = found ? *found : shelve(shelf, input, !S_ISREG(info.st_mode), err);
    if (!e) return false;
    if (!e->text.data) return formats_open(input, in, err);
    *in = base_input_of_memory(is_standard ? "standard input" : e->path, e->text.data,
                               e->text.length);
    return true;
}

/* Looking into a snapshot uses up the input. */
bool sim_shelf_open(gridstep_shelf *shelf, const gridstep_sim_params *params, base_input *in,
                    bool *is_model, gridstep_error *err)
{
    if (!sim_has_input(params)) return true;
    if (!fetch(shelf, params, in, err)) return false;
    *is_model = sim_is_model(in);
    if (!archive_recognises(in)) return true;
    archive *a;
    const bool ok = archive_open(in, &a, err);
    *is_model = ok && snapshot_is_model(a);
    archive_close(a);
    base_input_close(in);
    return ok && fetch(shelf, params, in, err);
}

bool gridstep_check_rule(const gridstep_sim_params *params, gridstep_shelf *shelf,
                         gridstep_error *err)
{
    base_input in = {0};
    bool is_model = false;
    if (!sim_shelf_open(shelf, params, &in, &is_model, err)) return false;
    base_input *given = sim_has_input(params) ? &in : NULL;
    sim_setup setup = {0};
    const bool ok = is_model || sim_setup_read(params, given, &setup, err);
    sim_setup_free(&setup);
    base_input_close(&in);
    return ok;
}
