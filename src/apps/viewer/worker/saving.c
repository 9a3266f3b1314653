#include "apps/viewer/worker/saving.h"

#include <ctype.h>
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/signals.h"
#include "base/numbers.h"

/* Such as "acorn" for acorn.rle. Letters outside ASCII stay. */
static base_str stem_of(const viewer_document *d)
{
    base_str stem = base_strf("%.*s", (int)strcspn(d->name, "."), d->name);
    for (char *c = stem.text; *c;) {
        uint32_t code;
        const size_t length = base_decode_utf8(c, &code);
        const bool stays = (length > 1 && code > 0xa0) || isalnum((unsigned char)*c) ||
                           (*c == '-' && c != stem.text);
        if (!stays) *c = '_';
        c += stays ? BASE_MAX(length, 1) : 1;
    }
    return *stem.text ? stem : base_strf("gridstep");
}

/* Finds a name that is free now, and that no -o will take later. `folder` is NULL for the working
 * one. */
static bool find_new_name(const viewer_session *s, const char *folder, const char *extension,
                          base_text *name, gridstep_error *err)
{
    const viewer_document *d = s->document;
    const cli_files *files = s->outputs.job.files;
    struct stat info;
    for (int attempt = 1;; attempt++) {
        base_text_free(name);
        *name = (base_text){0};
        if (folder) base_text_add(name, "%s/", folder);
        base_text_add(name, "%s-%" PRIu64, stem_of(d).text, viewer_document_step(d));
        if (attempt > 1) base_text_add(name, "-%d", attempt);
        base_text_add(name, "%s", extension);
        if (!base_text_ok(name, err)) return false;
        /* Only the first name is checked against the -o templates, since acorn-1-{step}.png would
         * match all the others. */
        const bool is_reserved = files && attempt == 1 && cli_files_may_write(files, name->data);
        if (!is_reserved && lstat(name->data, &info) != 0) return true;
    }
}

static void report_saved(const viewer_session *s, const char *words, const char *name)
{
    char *text = base_format("%s %s", words, name);
    viewer_notify_and_print(s->mailbox, VIEWER_NOTE, text ? text : name);
    free(text);
}

typedef bool write_fn(viewer_session *s, const char *path, gridstep_error *err);

/* A viewer that a desktop started may have a working folder that it cannot write in. */
static bool save_anywhere(viewer_session *s, write_fn *write, const char *extension,
                          const char *words, gridstep_error *err)
{
    const char *const folders[] = {NULL, getenv("HOME"), base_temporary_folder(), P_tmpdir};
    base_text name = {0};
    bool ok = false;
    for (size_t i = 0; !ok && i < BASE_COUNT(folders); i++)
        ok = (!i || (folders[i] && *folders[i])) &&
             find_new_name(s, folders[i], extension, &name, err) && write(s, name.data, err);
    if (ok) {
        gridstep_error_clear(err);
        report_saved(s, words, name.data);
    }
    base_text_free(&name);
    return ok;
}

static bool has_later_edits(const viewer_session *s)
{
    return s->document->is_edited && s->drawn_at > viewer_document_step(s->document);
}

static void note_saved(viewer_session *s)
{
    viewer_document *d = s->document;
    if (has_later_edits(s)) return;
    d->is_edited = d->has_drawing = d->has_late_edits = d->is_only_in_outputs = false;
}

static bool write_snapshot(viewer_session *s, const char *path, gridstep_error *err)
{
    if (gridstep_sim_save(s->document->sim, path, NULL, err) != GRIDSTEP_OK) return false;
    note_saved(s);
    return true;
}

static bool save_snapshot(viewer_session *s, const char *words, gridstep_error *err)
{
    return save_anywhere(s, write_snapshot, ".snap", words, err);
}

bool viewer_save_as(viewer_session *session, const char *path, const gridstep_save_params *params,
                    gridstep_error *err)
{
    viewer_document *d = session->document;
    if (gridstep_sim_save(d->sim, path, params, err) != GRIDSTEP_OK) return false;
    report_saved(session, "saved", path);
    if (!viewer_keeps_all(path)) return true;
    note_saved(session);
    char *copy = strdup(path);
    free(d->saved_as);
    d->saved_as = copy;
    return true;
}

static bool write_draft(viewer_session *s, const char *path, gridstep_error *err)
{
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    fputs(s->draft ? s->draft : gridstep_sim_model_text(s->document->sim), out.stream);
    if (!base_output_commit(&out, err)) return false;
    free(s->draft);
    s->draft = NULL;
    return true;
}

bool viewer_save_draft(viewer_session *session, const char *path, gridstep_error *err)
{
    if (!path) return save_anywhere(session, write_draft, ".yaml", "saved the model in", err);
    if (!write_draft(session, path, err)) return false;
    report_saved(session, "saved", path);
    return true;
}

bool viewer_save(viewer_session *session, gridstep_error *err)
{
    viewer_outputs *outputs = &session->outputs;
    if (session->document->saved_as)
        return viewer_save_as(session, session->document->saved_as,
                              GRIDSTEP_SAVE_PARAMS(.keep_comments = true), err);
    if (!viewer_outputs_have_files(outputs)) return save_snapshot(session, "saved", err);
    if (!cli_outputs_save(&outputs->job.outputs, err)) return false;
    viewer_document *d = session->document;
    if (d->is_edited && viewer_outputs_keep_all(outputs)) {
        note_saved(session);
        d->is_only_in_outputs = true;
    }
    const cli_options *o = &outputs->options;
    report_saved(session, "saved", o->outputs.count == 1 ? o->outputs.items[0] : "the outputs");
    return true;
}

static bool write_png(const char *path, const viewer_picture *picture, gridstep_error *err)
{
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->size[0],
                       .height = (png_uint_32)picture->size[1],
                       .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_stdio(&image, out.stream, 0, picture->pixels, 0, NULL))
        return base_output_commit(&out, err);
    base_output_discard(&out);
    return base_fail(err, GRIDSTEP_IO, "cannot write %s: %s", path, image.message);
}

bool viewer_save_picture(viewer_session *session, const viewer_picture *picture,
                         gridstep_error *err)
{
    base_text name = {0};
    const bool ok =
        find_new_name(session, NULL, ".png", &name, err) && write_png(name.data, picture, err);
    if (ok) report_saved(session, "saved", name.data);
    base_text_free(&name);
    return ok;
}

static bool save_pending_edits(viewer_session *s, gridstep_error *err)
{
    if (!s->document->is_edited) return true;
    /* A snapshot cannot hold NaN, so then too it is of the state after the last edit. */
    const viewer_checkpoint *edit = viewer_timeline_last_edit(&s->timeline);
    if (!edit || !(s->not_finite.status || has_later_edits(s)))
        return save_snapshot(s, "saved the edits in", err);
    const viewer_checkpoint present = {viewer_document_copy(s->document)};
    const bool ok =
        viewer_session_restore(s, edit, err) && save_snapshot(s, "saved the edits in", err);
    const bool is_back = !present.state || viewer_session_restore(s, &present, err);
    viewer_backup_release(present.state);
    return ok && is_back;
}

bool viewer_save_later_edits(viewer_session *session, gridstep_error *err)
{
    return !has_later_edits(session) || save_pending_edits(session, err);
}

bool viewer_save_pending_edits(viewer_session *session, gridstep_error *err)
{
    session->document->is_edited |= session->document->is_only_in_outputs;
    return save_pending_edits(session, err);
}

/* ---- The end ---- */

static bool verify(viewer_session *s, gridstep_error *err)
{
    if (!s->options->verify || s->failure || cli_signal()) return true;
    if (s->has_diverged) {
        cli_warn(NULL, "the run was changed in the window, so it is not verified");
        return true;
    }
    gridstep_profiler_enter(s->profiler, GRIDSTEP_VERIFY);
    const bool ok = viewer_outputs_verify(&s->outputs, err);
    gridstep_profiler_enter(s->profiler, GRIDSTEP_OUTPUT);
    return ok;
}

static int summarise(viewer_session *s, double started_at)
{
    gridstep_error err = {0};
    if (!verify(s, &err)) return cli_fail(&err);
    /* The outputs may have been closed by a failure. */
    const cli_job job = {
        .options = s->options, .sim = s->document->sim, .verdict = s->outputs.job.verdict};
    int status = CLI_EXIT_DONE;
    if (!cli_job_summarise(&job, started_at, s->profiler, NULL, &status, &err))
        return cli_fail(&err);
    return job.verdict == CLI_DIFFERS ? CLI_EXIT_DIFFERENT : status;
}

int viewer_session_finish(viewer_session *session, double started_at)
{
    viewer_session *s = session;
    gridstep_error err = {0};
    viewer_session_pause(s);
    if (s->draft && !viewer_save_draft(s, NULL, &err)) {
        s->failure = err.status;
        viewer_session_show_error(s, &err);
    }
    int status = viewer_outputs_finish(&s->outputs, &err) ? CLI_EXIT_DONE : cli_fail(&err);
    if (!status && s->not_finite.status) {
        base_set_error(&err, s->not_finite.status, "%s", s->not_finite.message);
        status = cli_fail(&err);
    }
    if (!status) {
        if (viewer_outputs_keep_all(&s->outputs)) note_saved(s);
        status = summarise(s, started_at);
    }
    viewer_outputs_close(&s->outputs);
    if (!save_pending_edits(s, &err)) return cli_fail(&err);
    if (status) return status;
    if (cli_signal()) return CLI_EXIT_SIGNAL + cli_signal();
    return s->failure ? CLI_EXIT_SYSTEM : CLI_EXIT_DONE;
}
