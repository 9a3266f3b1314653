/* Writes plaintext. The format has no place for a rule, a position or a step, so comments hold
 * them.
 */
#include <inttypes.h>
#include <string.h>

#include "formats/scanner.h"
#include "formats/writers.h"

typedef struct {
    base_output *out;
    int64_t width;
} writer;

static bool put_row(void *context, int64_t y, const uint64_t *row, gridstep_error *err)
{
    (void)y;
    const writer *w = context;
    for (int64_t x = 0; x < w->width; x++)
        putc_unlocked(core_row_get(row, x) ? 'O' : '.', w->out->stream);
    putc_unlocked('\n', w->out->stream);
    return base_output_check(w->out, err);
}

bool formats_write_plaintext(base_output *out, const formats_view *view, gridstep_error *err)
{
    const core_box live = view->state.live;
    if (!formats_check_area(out->name, view, live, err)) return false;
    const uint64_t bytes =
        base_saturating_mul((uint64_t)live.size[CORE_X] + 1, (uint64_t)live.size[CORE_Y]);
    if (!base_output_check_space(out, bytes, err))
        return base_fail(err, err->status, "%s; RLE is far smaller", err->message);
    if (strcmp(view->state.job.rule->name, "B3/S23") != 0 ||
        core_domain_has_bounds(&view->state.job.domain))
        base_warn(view->logger,
                  "%s: other programs will run this as Life on the plane; the rule and the grid "
                  "are in comments that only gridstep reads",
                  out->name);
    if (!formats_is_readable(live)) formats_warn_past_limit(out, view);

    fprintf(out->stream,
            FORMATS_PLAINTEXT_NOTE "place: Pos=%" PRId64 ",%" PRId64 " Gen=%" PRIu64 "\n",
            live.origin[CORE_X], live.origin[CORE_Y], view->state.step);
    fprintf(out->stream, FORMATS_PLAINTEXT_NOTE "rule: %s%s\n", view->state.job.rule->name,
            core_rule_suffix(view->state.job.rule, &view->state.job.domain).text);
    formats_write_grid(out, FORMATS_PLAINTEXT_NOTE, view);
    if (!core_each_row(view->state.cells, live, put_row, &(writer){out, live.size[CORE_X]}, err))
        return false;
    formats_write_embedded_rule(out, view->state.job.rule);
    return true;
}
