/* Chooses the reader by a file's content. */
#include <string.h>

#include "formats/formats.h"
#include "formats/readers.h"
#include "formats/vti.h"

typedef enum {
    UNKNOWN,
    RLE,
    PLAINTEXT,
    LIFE_105,
    LIFE_106,
    MACROCELL,
    MCELL,
    NUMBERS,
    NPY,
    PNG
} format;

static const struct {
    const char *name;
    bool (*read)(scanner *s);
} formats[] = {
    [RLE] = {"RLE", formats_read_rle},
    [PLAINTEXT] = {"plaintext", formats_read_plaintext},
    [LIFE_105] = {"Life 1.05", formats_read_life},
    [LIFE_106] = {"Life 1.06", formats_read_life},
    [MACROCELL] = {"macrocell"},
    [MCELL] = {"MCell", formats_read_mcell},
    [NUMBERS] = {"grid of numbers", formats_read_number_grid},
    [NPY] = {"npy", formats_read_npy},
    [PNG] = {"PNG", formats_read_png},
};

bool formats_refuse_foreign(const scanner *s)
{
    static const char *const known[][2] = {
        {"\x1f\x8b", "gzip data inside gzip data; unpack it first"},
        {"PK\x03\x04", "a ZIP archive; unpack it and name the pattern in it"},
        {"BZh9", "bzip2 data; unpack it first"},
        {"\3757zXZ", "xz data; unpack it first"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
        {"\xff\xd8\xff", "a JPEG picture; save it as a PNG in black and white"},
        {"GIF8", "a GIF picture; save it as a PNG in black and white"},
        {"{\\rtf", "rich text; save it as plain text"},
        {FORMATS_VTI_START, "a VTK image, which only `gridstep diff` reads; use a .snap or .npy"},
        {"<", "a web page or XML; save the pattern itself"},
        {"```", "text in a Markdown fence; remove the lines of backticks"},
    };
    for (size_t i = 0; i < BASE_COUNT(known); i++)
        if (base_input_starts_with(s->in, known[i][0]))
            return scanner_refuse(s, "this is %s", known[i][1]);
    return true;
}

/* Leaves the indentation of the first line that is not blank, since a picture's is part of it. */
static void skip_blank_lines(scanner *s)
{
    base_input *in = s->in;
    for (size_t i = 0;;) {
        if (i == BASE_INPUT_LOOKAHEAD) {
            scanner_skip_blanks(s);
            i = 0;
        }
        if (in->at + i == in->end && base_input_look(in, i + 1) <= i) return;
        if (scanner_is_blank(in->at[i]))
            i++;
        else if (scanner_is_line_end(in->at[i]) && scanner_next_line(s))
            i = 0;
        else
            return;
    }
}

static format format_of_comment(const char *line)
{
    int64_t point[CORE_AXES];
    if (scanner_take(&line, "#MCell") || scanner_take_tag(&line, "#GAME")) return MCELL;
    if (scanner_take(&line, "#Life")) return strstr(line, "1.06") ? LIFE_106 : LIFE_105;
    if (scanner_take_tag(&line, "#P") && (!*line || scanner_is_point(line, point))) return LIFE_105;
    return UNKNOWN;
}

/* What the first line that is no comment proves, given what the comments before it suggest. */
static format format_of_data(const char *line, format suggested)
{
    if (scanner_is_header(line)) return RLE;
    if (formats_is_macrocell_start(line)) return MACROCELL;
    if (suggested == LIFE_105 && strpbrk(line, "$!")) return RLE;
    return suggested;
}

/* Without a header, RLE has what no picture has: a count, a b, a '$', or a final '!'. */
static bool has_runs(const char *line)
{
    const char *mark = strpbrk(line, "0123456789b$!");
    return mark && (*mark != '!' || !scanner_is_blank(mark[-1]) || !mark[1]);
}

/* Comments decide only when the cells do not, so a title or a stray #P misleads no one. */
static format format_of_text(base_input *in)
{
    const size_t known = base_input_look(in, BASE_INPUT_LOOKAHEAD);
    base_input ahead = base_input_of_memory(in->name, in->at, known);
    scanner s = {&ahead};
    format suggested = UNKNOWN;
    bool has_data = false, is_first = true;
    do {
        char line[SCANNER_LONGEST_LINE];
        scanner_read_line(&s, line);
        if (*line == '!' && is_first) suggested = PLAINTEXT;
        if (*line == '#' && !suggested && !has_data) suggested = format_of_comment(line);
        is_first = false;
        if (!*line || *line == '#' || *line == '!') continue;
        const format proved = has_data ? UNKNOWN : format_of_data(line, suggested);
        if (proved || has_runs(line)) return proved ? proved : RLE;
        has_data = true;
    } while (scanner_next_line(&s));
    if (suggested) return suggested;
    return has_data || formats_draws_with_hashes(in) ? PLAINTEXT : RLE;
}

/* UNKNOWN after a failure. */
static format format_of(scanner *s)
{
    base_input *in = s->in;
    if (base_input_starts_with(in, FORMATS_NPY_MAGIC)) return NPY;
    if (base_input_starts_with(in, "\x89PNG")) return PNG;
    base_input_skip_mark(in);
    skip_blank_lines(s);
    if (!formats_refuse_foreign(s)) return UNKNOWN;
    if (scanner_at_rule_file(s)) {
        scanner_report(s, "this is a rule file; give it with --rule, or put it below the cells");
        return UNKNOWN;
    }
    const format found = format_of_text(in);
    if (found != RLE && found != PLAINTEXT) return found;
    switch (formats_look_for_numbers(s)) {
    case FORMATS_NO_NUMBERS: return found;
    case FORMATS_NUMBER_GRID: return NUMBERS;
    case FORMATS_COORDINATES: return LIFE_106;
    default:
        scanner_report(s, "these pairs of numbers could be coordinates or a grid of two columns; "
                          "start the file with '#Life 1.06', or end each row with ';' for a grid");
        return UNKNOWN;
    }
}

/* A fault in the input outranks whatever the reader made of the bytes before it. */
static bool read_any(scanner *s, format *found, core_quadtree *tree)
{
    *found = format_of(s);
    const bool ok =
        *found &&
        (*found == MACROCELL ? formats_read_macrocell(s, tree) : formats[*found].read(s)) &&
        (*found == NPY || *found == PNG || scanner_read_embedded_rules(s));
    return ok ? base_input_finish(s->in, s->err) : base_input_ok(s->in, s->err) && ok;
}

static bool expand(const scanner *s, const core_quadtree *tree)
{
    core_tiles tiles = {core_planes_for(s->pattern->highest_state + 1)};
    const bool ok = core_quadtree_expand(tree, &tiles, s->err);
    if (ok) core_pattern_take_tiles(s->pattern, &tiles);
    core_tiles_free(&tiles);
    return ok || base_fail(s->err, s->err->status, "%s: %s", s->in->name, s->err->message);
}

bool formats_read(base_input *in, base_warner warner, core_pattern *pattern, gridstep_error *err)
{
    scanner s = {in, warner, pattern, err, .line = 1};
    core_quadtree tree = {0};
    format found;
    const bool ok = read_any(&s, &found, &tree) && (found != MACROCELL || expand(&s, &tree));
    core_quadtree_free(&tree);
    return ok;
}

bool formats_summarise(base_input *in, base_warner warner, core_pattern *pattern,
                       formats_summary *summary, gridstep_error *err)
{
    scanner s = {in, warner, pattern, err, .line = 1};
    core_quadtree tree = {0};
    format found;
    const bool ok =
        read_any(&s, &found, &tree) && core_quadtree_outline(&tree, &summary->outline, err);
    core_quadtree_free(&tree);
    summary->format = formats[found].name;
    if (!ok || found == MACROCELL) return ok;
    const core_box live = pattern->cells.live;
    summary->outline = (core_outline){{live.origin[CORE_X], live.origin[CORE_Y]},
                                      {live.size[CORE_X], live.size[CORE_Y]},
                                      core_cells_population(&pattern->cells)};
    return true;
}
