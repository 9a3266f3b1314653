/* Reads a picture as a pattern, a cell a pixel. One that gridstep drew holds its states, and so
 * does one whose grey levels or palette indices are states of the rule. Any other is a mask of two
 * colours, of which the lighter is alive. */
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "formats/picture.h"
#include "formats/readers.h"

enum { MAX_COLOURS = 256, INDEX_PLANES = 8, SLOTS = 1024, FULL = 0xffff, NO_VALUE = -1 };

/* One of the distinct pixels of the picture. */
typedef struct {
    uint64_t pixel;  /* as it is read: a palette index, or else the colour */
    uint64_t colour; /* red, green, blue and alpha of 16 bits each; 0 if it is transparent */
    int value;       /* the palette index or the grey level as the file stores it, or NO_VALUE */
    int64_t x, y;    /* where it first appears */
} colour_entry;

typedef struct {
    scanner *s;
    png_structp png;
    png_infop info;
    uint32_t width, height;
    int depth;
    bool is_marked, has_palette;
    colour_entry entries[MAX_COLOURS];
    int entry_count;
    uint16_t slots[SLOTS]; /* a hash table of indices in `entries`, plus one */
    /* Bit p of each pixel's index in `entries`, allocated as needed. Interlacing gives the pixels
     * out of order, and a colour's state is known only once all the colours are. */
    uint8_t *planes[INDEX_PLANES];
    uint8_t row[PICTURE_LONGEST_SIDE * sizeof(uint64_t)];
} reader;

static void on_error(png_structp png, png_const_charp message)
{
    const reader *r = png_get_error_ptr(png);
    if (errno == ENOMEM)
        (void)base_out_of_memory(r->s->err);
    else
        base_set_error(r->s->err, GRIDSTEP_INVALID, "%s: the PNG is damaged: %s", r->s->in->name,
                       message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t count)
{
    if (!base_input_read(png_get_io_ptr(png), bytes, count)) png_error(png, "it is cut short");
}

static int on_chunk(png_structp png, png_unknown_chunkp chunk)
{
    reader *r = png_get_user_chunk_ptr(png);
    r->is_marked |= memcmp(chunk->name, PICTURE_MARK, 4) == 0;
    return 1;
}

static bool read_states(reader *r)
{
    core_pattern *pattern = r->s->pattern;
    png_set_packing(r->png);
    png_read_update_info(r->png, r->info);
    for (uint32_t y = 0; y < r->height; y++) {
        png_read_row(r->png, r->row, NULL);
        for (uint32_t x = 0; x < r->width; x++)
            core_pattern_note_state(pattern,
                                    (core_state_location){.index = {x, y}, .state = r->row[x]});
        if (!core_cells_add_states(&pattern->cells, 0, y, r->row, r->width, r->s->err))
            return false;
    }
    return true;
}

/* ---- Distinct colours ---- */

static uint64_t palette_colour(const reader *r, int index)
{
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(r->png, r->info, &palette, &count);
    png_get_tRNS(r->png, r->info, &alphas, &alpha_count, NULL);
    const png_color c = index < count ? palette[index] : (png_color){0};
    const uint64_t alpha = index < alpha_count ? alphas[index] : UINT8_MAX;
    return ((uint64_t)c.red << 48 | (uint64_t)c.green << 32 | (uint64_t)c.blue << 16 | alpha) * 257;
}

static colour_entry entry_of(const reader *r, uint64_t pixel, uint32_t x, uint32_t y)
{
    if (r->has_palette) {
        const uint64_t colour = palette_colour(r, (int)pixel);
        return (colour_entry){pixel, colour & FULL ? colour : 0, (int)pixel, x, y};
    }
    const uint64_t red = pixel >> 48;
    const bool is_grey = pixel == (red << 48 | red << 32 | red << 16 | FULL);
    const int unit = FULL / ((1 << r->depth) - 1);
    return (colour_entry){pixel, pixel, is_grey ? (int)red / unit : NO_VALUE, x, y};
}

/* The first entry with a third distinct colour, or NULL. */
static const colour_entry *third_colour(const reader *r)
{
    uint64_t second = r->entries[0].colour;
    for (const colour_entry *t = r->entries; t < r->entries + r->entry_count; t++) {
        if (second == r->entries[0].colour) second = t->colour;
        if (t->colour != r->entries[0].colour && t->colour != second) return t;
    }
    return NULL;
}

static bool refuse_colours(const reader *r)
{
    const colour_entry *third = third_colour(r);
    return base_invalid(r->s->err,
                        "%s: the pixel at (%d, %d) has a third colour, but a picture of a pattern "
                        "has two, or the rule's states as its grey levels; reduce it to black and "
                        "white",
                        r->s->in->name, (int)third->x, (int)third->y);
}

static bool add_entry(reader *r, colour_entry t)
{
    if (r->entry_count == MAX_COLOURS) return refuse_colours(r);
    const int plane = core_planes_for(r->entry_count + 1) - 1;
    if (!r->planes[plane]) r->planes[plane] = calloc((size_t)r->width * r->height / 8 + 1, 1);
    r->entries[r->entry_count++] = t;
    return r->planes[plane] || base_out_of_memory(r->s->err);
}

static bool take_pixel(reader *r, uint64_t pixel, uint32_t x, uint32_t y)
{
    size_t slot = (size_t)(pixel * UINT64_C(0x9e3779b97f4a7c15) >> 40) % SLOTS;
    while (r->slots[slot] && r->entries[r->slots[slot] - 1].pixel != pixel)
        slot = (slot + 1) % SLOTS;
    if (!r->slots[slot]) {
        if (!add_entry(r, entry_of(r, pixel, x, y))) return false;
        r->slots[slot] = (uint16_t)r->entry_count;
    }
    const size_t i = (size_t)y * r->width + x;
    for (int number = r->slots[slot] - 1, p = 0; number; number >>= 1, p++)
        r->planes[p][i / 8] |= (uint8_t)((number & 1) << i % 8);
    return true;
}

static uint64_t pixel_at(const reader *r, size_t i)
{
    if (r->has_palette) return r->row[i];
    const uint8_t *bytes = r->row + i * sizeof(uint64_t);
    const uint64_t colour = (uint64_t)png_get_uint_32(bytes) << 32 | png_get_uint_32(bytes + 4);
    return colour & FULL ? colour : 0;
}

static bool read_pass(reader *r, uint32_t left, uint32_t top, uint32_t across, uint32_t down)
{
    for (uint32_t y = top; y < r->height && left < r->width; y += down) {
        png_read_row(r->png, r->row, NULL);
        for (uint32_t x = left, i = 0; x < r->width; x += across, i++)
            if (!take_pixel(r, pixel_at(r, i), x, y)) return false;
    }
    return true;
}

/* ---- Colours to states ---- */

/* Whether the picture is an array of more than two states. Two levels that are far apart are a
 * drawing, even under a rule that has so many states. */
static bool holds_states(const reader *r)
{
    int highest = 0;
    for (const colour_entry *t = r->entries; t < r->entries + r->entry_count; t++) {
        if (t->value == NO_VALUE) return false;
        highest = BASE_MAX(highest, t->value);
    }
    const int expected = r->s->pattern->expected_states;
    const bool is_many = third_colour(r) != NULL;
    if (!expected) return is_many && highest < CORE_MAX_STATES;
    return highest > 1 && highest < expected && (is_many || highest < CORE_MAX_STATES / 2);
}

/* In thousandths of a level. Transparency is darker than any colour. */
static int64_t lightness(uint64_t colour)
{
    return colour ? 299 * (int64_t)(colour >> 48) + 587 * (int64_t)(colour >> 32 & FULL) +
                        114 * (int64_t)(colour >> 16 & FULL)
                  : -1;
}

static bool is_light(const colour_entry *t)
{
    return lightness(t->colour) > INT64_C(1000) * 128 * 257;
}

/* For a picture of at most two colours. */
static bool is_alive(const reader *r, const colour_entry *t)
{
    for (const colour_entry *other = r->entries; other < r->entries + r->entry_count; other++) {
        const int64_t lead = lightness(t->colour) - lightness(other->colour);
        if (other->colour != t->colour) return lead ? lead > 0 : t->colour > other->colour;
    }
    /* A palette that was never filled in has one colour for all its indices. */
    if (r->entry_count > 1) return t->value > 0;
    return is_light(t) || t->value == 1;
}

static bool add_cells(reader *r)
{
    core_pattern *pattern = r->s->pattern;
    const bool has_states = holds_states(r);
    if (!has_states && third_colour(r)) return refuse_colours(r);
    uint8_t states[MAX_COLOURS] = {0};
    bool is_drawing = false;
    for (int n = 0; n < r->entry_count; n++) {
        const colour_entry *t = &r->entries[n];
        states[n] = has_states ? (uint8_t)t->value : is_alive(r, t);
        core_pattern_note_state(pattern,
                                (core_state_location){.index = {t->x, t->y}, .state = states[n]});
        is_drawing |= !has_states && states[n] && is_light(t);
    }
    const int planes = core_planes_for(r->entry_count);
    size_t i = 0, alive = 0;
    for (uint32_t y = 0; y < r->height; y++) {
        for (uint32_t x = 0; x < r->width; x++, i++) {
            int number = 0;
            for (int p = 0; p < planes; p++) number |= (r->planes[p][i / 8] >> i % 8 & 1) << p;
            alive += r->row[x] = states[number];
        }
        if (!core_cells_add_states(&pattern->cells, 0, y, r->row, r->width, r->s->err))
            return false;
    }
    if (is_drawing && alive > i - i / 3)
        base_warn(r->s->logger,
                  "%s: most of the picture is light, and light is alive; invert it if the dark "
                  "pixels are the cells",
                  r->s->in->name);
    return true;
}

/* All 16 bits are kept, since a mask of 0 and 1 differs only in the last. */
static bool read_colours(reader *r, bool is_interlaced)
{
    if (r->has_palette) {
        png_set_packing(r->png);
    } else {
        png_set_expand_16(r->png);
        png_set_gray_to_rgb(r->png);
        png_set_add_alpha(r->png, FULL, PNG_FILLER_AFTER);
    }
    png_read_update_info(r->png, r->info);
    if (!is_interlaced) return read_pass(r, 0, 0, 1, 1) && add_cells(r);
    for (uint32_t pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        if (!read_pass(r, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                       1U << PNG_PASS_COL_SHIFT(pass), 1U << PNG_PASS_ROW_SHIFT(pass)))
            return false;
    return add_cells(r);
}

/* ---- The file ---- */

static bool read_picture(reader *r)
{
    png_set_read_fn(r->png, r->s->in, on_read);
    png_set_user_limits(r->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Text and profiles would be unpacked for nothing. */
    png_set_keep_unknown_chunks(r->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_read_user_chunk_fn(r->png, r, on_chunk);
    png_read_info(r->png, r->info);
    int type, interlace;
    png_get_IHDR(r->png, r->info, &r->width, &r->height, &r->depth, &type, &interlace, NULL, NULL);
    if (BASE_MAX(r->width, r->height) > PICTURE_LONGEST_SIDE)
        return base_invalid(r->s->err,
                            "%s: the picture is %ux%u and would need %s, but a side is limited to "
                            "%d pixels",
                            r->s->in->name, r->width, r->height,
                            base_bytes((double)r->width * r->height / 8).text,
                            PICTURE_LONGEST_SIDE);
    r->s->pattern->size[CORE_X] = r->width;
    r->s->pattern->size[CORE_Y] = r->height;
    r->has_palette = type == PNG_COLOR_TYPE_PALETTE;
    const bool is_indexed = r->has_palette || (type == PNG_COLOR_TYPE_GRAY && r->depth == 1);
    return r->is_marked && is_indexed && !interlace ? read_states(r) : read_colours(r, interlace);
}

/* Everything that must be freed after libpng's longjmp is in *r. */
static bool catch_errors(reader *r)
{
    if (setjmp(png_jmpbuf(r->png))) return false;
    return read_picture(r);
}

bool formats_read_png(scanner *s)
{
    reader *r = calloc(1, sizeof *r);
    if (!r) return base_out_of_memory(s->err);
    r->s = s;
    errno = 0; /* libpng gives no code with its errors */
    r->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, r, on_error, on_warning);
    r->info = png_create_info_struct(r->png);
    const bool ok = r->info ? catch_errors(r) : base_out_of_memory(s->err);
    png_destroy_read_struct(&r->png, &r->info, NULL);
    for (int p = 0; p < INDEX_PLANES; p++) free(r->planes[p]);
    free(r);
    return ok;
}
