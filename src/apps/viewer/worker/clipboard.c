/* The commands that work on a selection of a rule's cells, and those that paste. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "apps/viewer/regions.h"
#include "apps/viewer/worker/edits.h"
#include "base/numbers.h"

enum { MAX_PREVIEW_SIDE = 2048 };

static const gridstep_region *region_of(const viewer_command *command)
{
    return command->region.size[0] ? &command->region : NULL;
}

bool viewer_copy(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    char *text;
    if (!viewer_need_rule(session, "copying", err) ||
        gridstep_sim_rle(session->document->sim, region_of(command), &text, err) != GRIDSTEP_OK)
        return false;
    viewer_notify(session->mailbox, VIEWER_CLIPBOARD, text);
    viewer_session_show_note(session, "Copied %s as RLE",
                             region_of(command) ? "the selection" : "the pattern");
    return true;
}

bool viewer_erase(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    gridstep_sim *sim = session->document->sim;
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (!viewer_need_rule(session, "clearing", err) ||
        gridstep_sim_stats(sim, NULL, &stats, err) != GRIDSTEP_OK)
        return false;
    if (!stats.population) return true;
    if (!viewer_begin_edit(session, command, err)) return false;
    const gridstep_region *region = region_of(command) ? region_of(command) : &stats.live;
    return viewer_end_edit(session, command, gridstep_sim_erase(sim, region, err) == GRIDSTEP_OK,
                           err);
}

/* Where the live cells of a region lie in it, once both are turned. */
static void turn_offset(gridstep_turn turn, const gridstep_region *region,
                        const gridstep_region *live, int64_t offset[2])
{
    int64_t before[2], after[2];
    for (int axis = 0; axis < 2; axis++) {
        before[axis] = live->origin[axis] - region->origin[axis];
        after[axis] = (int64_t)(region->size[axis] - live->size[axis]) - before[axis];
    }
    const int64_t offsets[][2] = {{before[0], before[1]},
                                  [GRIDSTEP_CLOCKWISE] = {after[1], before[0]},
                                  [GRIDSTEP_ANTICLOCKWISE] = {before[1], after[0]},
                                  [GRIDSTEP_FLIP_X] = {after[0], before[1]},
                                  [GRIDSTEP_FLIP_Y] = {before[0], after[1]}};
    memcpy(offset, offsets[turn], sizeof offsets[turn]);
}

static bool move(viewer_session *s, const viewer_command *command, gridstep_pattern *pattern,
                 gridstep_error *err)
{
    gridstep_sim *sim = s->document->sim;
    const gridstep_region live = gridstep_pattern_box(pattern), grid = cli_report_of(sim).grid;
    if (!live.size[0]) return true;
    if (command->turn && gridstep_pattern_turn(pattern, command->turn, err) != GRIDSTEP_OK)
        return false;
    gridstep_region target = gridstep_pattern_box(pattern);
    turn_offset(command->turn, &command->region, &live, target.origin);
    for (int axis = 0; axis < 2; axis++) target.origin[axis] += command->corner[axis];
    if (!viewer_region_holds(&grid, &target))
        return base_invalid(err, "some of the selection's cells would be off the grid");
    return viewer_begin_edit(s, command, err) &&
           viewer_end_edit(s, command,
                           gridstep_sim_erase(sim, &live, err) == GRIDSTEP_OK &&
                               gridstep_sim_paste(sim, pattern, target.origin, err) == GRIDSTEP_OK,
                           err);
}

bool viewer_move(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    gridstep_pattern *pattern = NULL;
    const bool ok = gridstep_sim_pattern(session->document->sim, &command->region, &pattern, err) ==
                        GRIDSTEP_OK &&
                    move(session, command, pattern, err);
    gridstep_pattern_destroy(pattern);
    return ok;
}

/* ---- Pasting ---- */

static bool are_same_rule(const char *a, const char *b)
{
    const size_t length = strcspn(a, ":");
    return length == strcspn(b, ":") && strncasecmp(a, b, length) == 0;
}

/* An empty grid takes the pattern's rule, and keeps its own size. */
static bool match_rule(viewer_session *s, const char *rule, gridstep_error *err)
{
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (!rule || are_same_rule(rule, cli_report_of(s->document->sim).rule)) return true;
    if (gridstep_sim_stats(s->document->sim, NULL, &stats, err) != GRIDSTEP_OK) return false;
    if (stats.population) {
        viewer_session_show_note(s, "The pattern was made for %s; R changes the rule", rule);
        return true;
    }
    char *plain = strndup(rule, strcspn(rule, ":"));
    const bool ok = plain ? viewer_adopt_rule(s, plain, err) : base_out_of_memory(err);
    free(plain);
    return ok;
}

static void forget_paste(viewer_session *s)
{
    gridstep_pattern_destroy(s->to_paste);
    s->to_paste = NULL;
}

static bool send_preview(viewer_session *s, gridstep_error *err)
{
    const gridstep_region box = gridstep_pattern_box(s->to_paste);
    const viewer_preview preview = {
        {box.size[0], box.size[1]},
        {BASE_MIN(box.size[0], MAX_PREVIEW_SIDE), BASE_MIN(box.size[1], MAX_PREVIEW_SIDE)}};
    if (!box.size[0]) return base_invalid(err, "the clipboard's pattern has no live cells");
    uint8_t *states = malloc(preview.size[0] * preview.size[1]);
    if (!states) return base_out_of_memory(err);
    if (gridstep_pattern_states(s->to_paste, preview.size[0], preview.size[1], states, err)) {
        free(states);
        return false;
    }
    viewer_post(s->mailbox, (viewer_notice){VIEWER_PREVIEW, (char *)states, preview});
    return true;
}

bool viewer_preview_paste(viewer_session *session, const viewer_command *command,
                          gridstep_error *err)
{
    forget_paste(session);
    const bool ok = viewer_need_rule(session, "pasting", err) &&
                    gridstep_pattern_parse(command->text, &session->to_paste, err) == GRIDSTEP_OK &&
                    send_preview(session, err);
    if (!ok) forget_paste(session);
    return ok;
}

bool viewer_turn_paste(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    return !session->to_paste ||
           (gridstep_pattern_turn(session->to_paste, command->turn, err) == GRIDSTEP_OK &&
            send_preview(session, err));
}

bool viewer_paste(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    viewer_session *s = session;
    if (!s->to_paste) return true;
    const gridstep_region box = gridstep_pattern_box(s->to_paste);
    int64_t corner[2];
    for (int axis = 0; axis < 2; axis++)
        corner[axis] = command->corner[axis] - (int64_t)(box.size[axis] / 2);
    const bool ok =
        viewer_need_rule(s, "pasting", err) &&
        match_rule(s, gridstep_pattern_rule(s->to_paste), err) &&
        viewer_begin_edit(s, command, err) &&
        viewer_end_edit(
            s, command,
            gridstep_sim_paste(s->document->sim, s->to_paste, corner, err) == GRIDSTEP_OK, err);
    forget_paste(s);
    return ok;
}
