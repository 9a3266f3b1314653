/* Reads Golly's macrocell format, with two-state or multi-state leaves. */
#include <inttypes.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/readers.h"

enum { LEAF_LEVEL = 3, NODE_COST = 256 }; /* about the bytes needed to store and measure a node */

static bool read_comment(scanner *s, const char *line)
{
    const char *at = line;
    if (scanner_take_rule_tag(&at)) return scanner_set_rule(s, at, strlen(at));
    if (scanner_take(&at, FORMATS_RLE_NOTE "grid:")) return scanner_read_grid(s, at);
    if (scanner_take_tag(&at, "#N")) return scanner_set_name(s, at);
    if (line[1] && !base_isalpha(line[2]) && scanner_take(&at, "#G"))
        return (base_scan_unsigned(&at, CORE_MAX_STEP, &s->pattern->step) && !*at) ||
               scanner_refuse(s, "#G must be a whole number below 2^63");
    if (scanner_take_tag(&at, "#FRAMES"))
        return scanner_refuse(s, "this file holds a timeline; save the one frame from Golly");
    return scanner_keep_comment(s, line);
}

static bool read_leaf(const scanner *s, const char *line, core_quad *node)
{
    *node = (core_quad){.bitmap = 0, .level = LEAF_LEVEL, .is_leaf = true};
    for (int x = 0, y = 0; *line; line++) {
        if (*line == '$') {
            x = 0;
            y++;
        } else if (*line == '.') {
            x++;
        } else if (*line == '*') {
            if (x > 7 || y > 7)
                return scanner_refuse(s, "a leaf has a cell outside its 8x8 square");
            node->bitmap |= UINT64_C(1) << (8 * y + x++);
        } else if (!scanner_is_blank(*line)) {
            return scanner_refuse(s, "a leaf is made of '.', '*' and '$', but this has %s",
                                  scanner_symbol((unsigned char)*line).text);
        }
    }
    if (node->bitmap)
        core_pattern_note_state(s->pattern, (core_state_location){s->line, .state = 1});
    return true;
}

static bool check_quarter(const scanner *s, const core_quadtree *tree, int level, uint64_t quarter)
{
    if (level == 1) {
        if (quarter > UINT8_MAX)
            return scanner_refuse(s, "state %" PRIu64 " is above 255", quarter);
        core_pattern_note_state(s->pattern,
                                (core_state_location){s->line, .state = (uint8_t)quarter});
        return true;
    }
    if (quarter > tree->count)
        return scanner_refuse(s, "there is no node %" PRIu64 " above this line", quarter);
    return !quarter || core_quadtree_at(tree, quarter)->level == level - 1 ||
           scanner_refuse(s, "node %" PRIu64 " is of level %d, but this one needs level %d",
                          quarter, core_quadtree_at(tree, quarter)->level, level - 1);
}

static bool read_branch(const scanner *s, const core_quadtree *tree, const char *line,
                        core_quad *node)
{
    uint64_t numbers[5];
    const char *at = line;
    size_t count = 0;
    while (count < BASE_COUNT(numbers) && base_scan_unsigned(&at, UINT64_MAX, &numbers[count])) {
        at = base_skip_blanks(at);
        count++;
    }
    if (count < BASE_COUNT(numbers) || *at)
        return scanner_refuse(s, "expected a leaf, or a level and four quarters, but found '%s'",
                              base_printable(line).text);
    if (numbers[0] < 1 || numbers[0] > CORE_MAX_LEVELS)
        return scanner_refuse(s, "a node's level is from 1 to %d", CORE_MAX_LEVELS);
    *node = (core_quad){.level = (uint16_t)numbers[0]};
    for (int q = 0; q < 4; q++) {
        if (!check_quarter(s, tree, node->level, numbers[q + 1])) return false;
        node->quarters[q] = (uint32_t)numbers[q + 1];
    }
    return true;
}

bool formats_is_macrocell_start(const char *line)
{
    return scanner_take(&line, "[M2]");
}

static bool read_line(scanner *s, core_quadtree *tree)
{
    char line[SCANNER_LONGEST_LINE];
    if (!scanner_need_line(s, line)) return false;
    if (*line == '#') return read_comment(s, line);
    if (!*line || (formats_is_macrocell_start(line) && !tree->count)) return true;
    line[strcspn(line, "#")] = '\0';
    core_quad node;
    s->in->cost += NODE_COST;
    return (strchr(".*$", *line) ? read_leaf(s, line, &node) : read_branch(s, tree, line, &node)) &&
           core_quadtree_add(tree, node, s->err);
}

/* In a whole file the root is above all the other nodes. */
static bool check_root(const scanner *s, const core_quadtree *tree)
{
    for (size_t n = 1; n < tree->count; n++) {
        if (core_quadtree_at(tree, n)->level < core_quadtree_at(tree, tree->count)->level) continue;
        return scanner_refuse(s,
                              "the last node does not hold all the others; is the file cut short?");
    }
    return true;
}

bool formats_read_macrocell(scanner *s, core_quadtree *tree)
{
    s->pattern->placement = CORE_PLACE_AT_POSITION;
    s->pattern->has_position = true;
    s->pattern->position[CORE_Y] = 1; /* of the root's middle, because Golly's own y runs up */
    do {
        if (!read_line(s, tree)) return false;
    } while (scanner_next_line(s));
    return check_root(s, tree);
}
