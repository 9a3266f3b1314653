/* Writes plaintext. The format has no place for a rule, a position or a step, so comments hold
 * them.
 */
#include <inttypes.h>
#include <string.h>

#include "formats/formats.h"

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

bool formats_write_plaintext(base_output *out, const formats_frame *frame, gridstep_error *err)
{
    const core_box live = frame->live;
    if (!formats_check_area(out, frame, live, err)) return false;
    const uint64_t bytes =
        base_saturating_mul((uint64_t)live.size[CORE_X] + 1, (uint64_t)live.size[CORE_Y]);
    if (!base_output_expect(out, bytes, err))
        return base_fail(err, err->status, "%s; RLE is far smaller", err->message);
    if (strcmp(frame->rule->name, "B3/S23") != 0 || core_domain_has_bounds(&frame->domain))
        base_warn(frame->warner,
                  "%s: other programs will run this as Life on the plane; the rule and the grid "
                  "are in comments that only gridstep reads",
                  out->name);
    if (!formats_is_readable(live)) formats_warn_past_limit(out, frame);

    fprintf(out->stream,
            FORMATS_PLAINTEXT_NOTE "place: Pos=%" PRId64 ",%" PRId64 " Gen=%" PRIu64 "\n",
            live.origin[CORE_X], live.origin[CORE_Y], frame->step);
    fprintf(out->stream, FORMATS_PLAINTEXT_NOTE "rule: %s%s\n", frame->rule->name,
            core_rule_suffix(frame->rule, &frame->domain).text);
    formats_write_grid(out, FORMATS_PLAINTEXT_NOTE, frame);
    if (!core_each_row(frame->cells, live, put_row, &(writer){out, live.size[CORE_X]}, err))
        return false;
    formats_write_embedded_rule(out, frame->rule);
    return true;
}
