/* What `gridstep check` found, in words, JSON and JUnit's XML. */
#include <inttypes.h>
#include <string.h>

#include "apps/cli/checks.h"
#include "base/output.h"

/* ---- Words ---- */

static void add_cells(base_text *text, const gridstep_comparison *found)
{
    base_text_add(text, "cell ");
    cli_add_place(text, &found->first);
    base_text_add(text, ": expected %s, got %s (%s, by up to %g)",
                  cli_value_text(&found->first, 0).text, cli_value_text(&found->first, 1).text,
                  cli_count_text(found->cells).text, found->largest);
}

static void add_difference(base_text *text, const gridstep_check_result *r)
{
    base_text_add(text, "step %" PRIu64, r->step);
    if (r->verdict == GRIDSTEP_UNREPEATABLE) {
        base_text_add(text, " did not have the recorded hash, but a second look found no cell that "
                            "differs; is the device unreliable?");
        return;
    }
    if (r->verdict == GRIDSTEP_UNPROVED) {
        base_text_add(text, " differs, and no replay gives its recorded values");
        if (r->frame_step)
            base_text_add(text, "; in the next frame, at step %" PRIu64 "%s", r->frame_step,
                          r->found.cells ? "" : ", no cell differs");
    }
    if (r->found.cells) {
        base_text_add(text, ", ");
        add_cells(text, &r->found);
    }
    if (r->verdict == GRIDSTEP_DIFFERS_WHEN_BLOCKED)
        base_text_add(text, "; only when many steps are taken at once, since the last frame");
    if (*r->nonfinite) base_text_add(text, "; the replay blew up at %s", r->nonfinite);
    if (r->predates_walls)
        base_text_add(text, "; it was recorded before the correction at walls, by which a value "
                            "that the step computes is read through its own boundary: see "
                            "\"Walls\" in the changelog, and record it again with --update");
}

void cli_check_describe(const cli_check_item *item, base_text *text)
{
    const gridstep_check_result *r = &item->result;
    if (item->failure.status) {
        base_text_add(text, "%s", item->failure.message);
    } else if (r->verdict) {
        add_difference(text, r);
    } else {
        base_text_add(text, "%" PRIu64 " step%s", r->steps, r->steps == 1 ? "" : "s");
        if (r->largest_allowed > 0)
            base_text_add(text, ", with differences of up to %g", r->largest_allowed);
        if (r->has_unproved_steps)
            base_text_add(text, "; no replay gives the recorded hashes, so only the stored frames "
                                "were compared");
    }
}

/* ---- JSON ---- */

static json_t *difference_json(const gridstep_check_result *r)
{
    json_t *step = json_pack("{sI}", "step", (json_int_t)r->step);
    if (r->verdict != GRIDSTEP_UNPROVED && r->found.cells)
        return cli_json_join(step, cli_comparison_json(&r->found));
    json_t *all = cli_json_join(step, cli_location_json(NULL));
    if (!r->frame_step) return all;
    return cli_json_join(
        all, json_pack("{so}", "frame",
                       cli_json_join(json_pack("{sI}", "step", (json_int_t)r->frame_step),
                                     cli_comparison_json(&r->found))));
}

static json_t *item_json(const cli_check_item *item)
{
    const gridstep_check_result *r = &item->result;
    base_text words = {0};
    cli_check_describe(item, &words);
    json_t *message = words.failed ? NULL : cli_json_text(words.data);
    base_text_free(&words);
    json_t *all =
        json_pack("{so sb}", "file", cli_json_text(item->path), "ok", cli_check_passed(item));
    if (item->failure.status) return cli_json_join(all, json_pack("{so}", "error", message));
    if (r->verdict) all = cli_json_join(all, difference_json(r));
    return cli_json_join(all, json_pack("{sI sb so}", "steps", (json_int_t)r->steps, "updated",
                                        r->is_updated, "message", message));
}

int cli_checks_print_json(const cli_checks *checks)
{
    bool ok = checks->done == checks->count;
    for (size_t i = 0; i < checks->done; i++) ok &= cli_check_passed(&checks->items[i]);
    printf("{\"ok\": %s, \"checks\": [", ok ? "true" : "false");
    for (size_t i = 0; i < checks->done; i++) {
        gridstep_error err = {0};
        fputs(i ? ", {" : "{", stdout);
        if (!cli_json_put_entries(stdout, item_json(&checks->items[i]), &err))
            return cli_fail(&err);
        putchar('}');
    }
    puts("]}");
    return CLI_EXIT_DONE;
}

/* ---- JUnit ---- */

/* The length of the UTF-8 character at `at`, or 0 if it is not one that XML allows. */
static size_t character_length(const char *at)
{
    uint32_t code;
    const size_t length = base_decode_utf8(at, &code);
    return code >= ' ' && code != 0xfffe && code != 0xffff ? length : 0;
}

static void put_text(FILE *to, const char *text)
{
    for (const char *at = text; *at;) {
        const size_t length = character_length(at);
        if (strchr("&<>\"\t\n\r", *at))
            fprintf(to, "&#%d;", *at);
        else if (length)
            fwrite(at, 1, length, to);
        else
            fputc('?', to);
        at += length ? length : 1;
    }
}

static bool put_case(FILE *to, const cli_check_item *item, gridstep_error *err)
{
    fputs("    <testcase classname=\"gridstep.check\" name=\"", to);
    put_text(to, item->path);
    fprintf(to, "\" time=\"%.3f\"%s>\n", item->seconds, cli_check_passed(item) ? "/" : "");
    if (cli_check_passed(item)) return true;
    base_text words = {0};
    cli_check_describe(item, &words);
    const bool ok = base_text_ok(&words, err);
    const char *tag = item->failure.status ? "error" : "failure";
    fprintf(to, "      <%s message=\"", tag);
    put_text(to, ok ? words.data : "");
    fputs("\">", to);
    put_text(to, ok ? words.data : "");
    fprintf(to, "</%s>\n    </testcase>\n", tag);
    base_text_free(&words);
    return ok;
}

bool cli_checks_write_junit(const cli_checks *checks, const char *path, gridstep_error *err)
{
    size_t errors = 0, failures = 0;
    double seconds = 0;
    for (const cli_check_item *item = checks->items; item < checks->items + checks->done; item++) {
        if (!cli_check_passed(item)) ++*(item->failure.status ? &errors : &failures);
        seconds += item->seconds;
    }
    const base_str counts = base_strf("tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                                      checks->done, failures, errors, seconds);
    base_output out;
    if (!base_output_open(&out, path, err)) return false;
    fprintf(out.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites %s>\n"
            "  <testsuite name=\"gridstep check\" %s>\n",
            counts.text, counts.text);
    bool ok = true;
    for (size_t i = 0; ok && i < checks->done; i++)
        ok = put_case(out.stream, &checks->items[i], err);
    fputs("  </testsuite>\n</testsuites>\n", out.stream);
    return base_output_close(&out, ok, err);
}
