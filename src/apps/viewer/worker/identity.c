/* Tells the window what a selection, or the whole pattern, becomes. */
#include <inttypes.h>
#include <stdlib.h>

#include "apps/cli/signals.h"
#include "apps/viewer/worker/edits.h"

/* A gridstep_progress_fn. Any command ends the search, though looking around does not. */
static bool is_still_wanted(void *mailbox, uint64_t steps_done)
{
    (void)steps_done;
    viewer_command_kind kind;
    return !cli_signal() && !viewer_peek(mailbox, &kind);
}

/* The cells of a region, alone on the plane. */
static bool isolate(const viewer_document *d, const gridstep_region *region, gridstep_sim **out,
                    gridstep_error *err)
{
    const char *own = cli_report_of(d->sim).rule;
    char *text = NULL, *rule = base_format("%.*s:T0,0", (int)strcspn(own, ":"), own);
    const bool ok =
        (rule || base_out_of_memory(err)) &&
        gridstep_sim_rle(d->sim, region, &text, err) == GRIDSTEP_OK &&
        gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.text = text, .input = d->input, .rule = rule,
                                                .rules_dir = d->params.rules_dir,
                                                .device = d->params.device),
                            out, err) == GRIDSTEP_OK;
    free(text);
    free(rule);
    return ok;
}

static void describe(const gridstep_identity *found, uint64_t step, base_text *text)
{
    static const char *const kinds[] = {"Not known", "Dies", "Still life", "Oscillator",
                                        "Spaceship"};
    base_text_add(text, "Kind\t%s\n", kinds[found->kind]);
    if (!found->kind) {
        base_text_add(text, "Searched\t%" PRIu64 " steps, with no repeat\n", found->searched);
        return;
    }
    if (found->name) base_text_add(text, "Name\t%s\n", found->name);
    if (found->start > step)
        base_text_add(text, "After\t%" PRIu64 " more steps\n", found->start - step);
    if (found->kind == GRIDSTEP_DIES) return;
    base_text_add(text, "Period\t%" PRIu64 "\n", found->period);
    if (found->kind == GRIDSTEP_SPACESHIP)
        base_text_add(text, "Moves by\t(%" PRId64 ", %" PRId64 ")\n", found->displacement[0],
                      found->displacement[1]);
    base_text_add(text, "Population\t%" PRIu64, found->population[0]);
    if (found->population[1] != found->population[0])
        base_text_add(text, " to %" PRIu64, found->population[1]);
    base_text_add(text, "\n");
    if (*found->apgcode) base_text_add(text, "apgcode\t%s\n", found->apgcode);
}

bool viewer_identify(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    const viewer_document *d = session->document;
    gridstep_sim *part = NULL;
    gridstep_identity found = {.struct_size = sizeof found};
    const gridstep_identify_params params = {sizeof params, 0, is_still_wanted, session->mailbox};
    base_text text = {0};
    bool ok = viewer_need_rule(session, "identifying", err) &&
              (!command->region.size[0] || isolate(d, &command->region, &part, err)) &&
              gridstep_sim_identify(part ? part : d->sim, &params, &found, err) == GRIDSTEP_OK;
    if (ok) describe(&found, cli_report_of(part ? part : d->sim).step, &text);
    gridstep_sim_destroy(part);
    ok = ok && base_text_ok(&text, err);
    viewer_notify(session->mailbox, VIEWER_IDENTITY, strdup(ok ? text.data : ""));
    base_text_free(&text);
    if (err->status != GRIDSTEP_CANCELLED) return ok;
    gridstep_error_clear(err);
    return true;
}
