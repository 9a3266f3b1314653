#include "fuzz.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/formats.h"
#include "formats/writers.h"

enum { WINDOW = 150 };

void fuzz_fail(const char *condition)
{
    fprintf(stderr, "not true: %s\n", condition);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_one(data, size);
    return 0;
}

static char folder[] = "/tmp/gridstep-fuzz-XXXXXX";

static void remove_folder(void)
{
    DIR *files = opendir(folder);
    if (!files) return;
    for (const struct dirent *file; (file = readdir(files));)
        unlinkat(dirfd(files), file->d_name, 0);
    closedir(files);
    rmdir(folder);
}

void fuzz_enter_folder(void)
{
    static bool has_entered;
    if (has_entered) return;
    has_entered = true;
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
}

void fuzz_write_file(const char *name, const void *data, size_t size)
{
    fuzz_enter_folder();
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

const char *fuzz_end_of_part(const char *at, const char *end)
{
    const char *divider = memmem(at, (size_t)(end - at), FUZZ_DIVIDER, strlen(FUZZ_DIVIDER));
    return divider ? divider : end;
}

/* Without a summary to fill in, it reads the cells. */
static bool read_bytes(const char *bytes, size_t size, core_pattern *pattern,
                       formats_summary *summary)
{
    gridstep_error err = {0};
    const base_logger logger = {0};
    base_input in = base_input_of_memory("f", bytes, size);
    const bool ok = base_input_decompress(&in, &err) &&
                    (summary ? formats_summarise(&in, logger, pattern, summary, &err)
                             : formats_read(&in, logger, pattern, &err));
    REQUIRE(ok || base_starts_with(err.message, "f:") || base_starts_with(err.message, "f/"));
    base_input_close(&in);
    gridstep_error_clear(&err);
    return ok;
}

static void check_round_trip(core_cells *cells)
{
    static uint8_t before[WINDOW * WINDOW], after[WINDOW * WINDOW];
    core_box box = cells->live;
    for (int axis = 0; axis < CORE_AXES; axis++) box.size[axis] = BASE_MIN(box.size[axis], WINDOW);
    gridstep_error err = {0};
    REQUIRE(core_array_fill(before, box, core_cells_rows(cells), &err));

    char *text = NULL;
    size_t length;
    base_output out = {.stream = open_memstream(&text, &length)};
    box.origin[CORE_X] = box.origin[CORE_Y] = 0;
    const core_rule rule = {.states = CORE_MAX_STATES, .name = "R"};
    const formats_view view = {
        {{&rule}, .cells = core_array_rows(&(core_array){before, box, 8}), .live = box}};
    REQUIRE(formats_write_rle(&out, &view, &err));
    base_output_discard(&out);
    core_pattern copy = {0};
    REQUIRE(read_bytes(text, length, &copy, NULL));
    REQUIRE(core_array_fill(after, box, core_cells_rows(&copy.cells), &err));
    REQUIRE(memcmp(before, after, (size_t)core_box_area(box)) == 0);
    core_pattern_free(&copy);
    free(text);
}

static void check_cells(core_pattern *pattern, const core_bounds *outline)
{
    core_cells *cells = &pattern->cells;
    REQUIRE(core_cells_population(cells) == outline->population);
    for (int axis = 0; axis < CORE_AXES; axis++)
        REQUIRE(cells->live.size[axis] == outline->size[axis]);
    REQUIRE(cells->planes <= core_planes_for(pattern->highest_state + 1));
    check_round_trip(cells);

    gridstep_error err = {0};
    if (core_pattern_check_states(pattern, 3, "f", &err)) REQUIRE(cells->planes <= 2);
    const core_domain torus = {{{CORE_PERIODIC, 70}, {CORE_PERIODIC, 9}}};
    const bool fits = core_pattern_check_fits(pattern, &torus, "f", &err);
    const core_rule_places places = {.embedded = core_pattern_rules(pattern, "f")};
    const core_rule *rule = NULL;
    if (places.embedded.text && !pattern->rule_error && pattern->rule &&
        core_embedded_has(places.embedded.text, pattern->rule) &&
        core_rule_find(pattern->rule, &places, &rule, &(core_domain){0}, &err))
        REQUIRE(core_rule_embedded_text(rule));
    core_rule_release(rule);
    gridstep_error_clear(&err);
    const uint64_t dropped = core_pattern_place(pattern, &torus);
    REQUIRE(fits == !dropped);
    REQUIRE(core_box_contains(core_domain_extent(&torus, cells->live), core_cells_box(cells)));
    REQUIRE(dropped + core_cells_population(cells) == outline->population);
}

/* A few lines of macrocell can hold more cells, or further out, than a box or a count can say. */
static bool is_exact(const core_bounds *outline)
{
    for (int axis = 0; axis < CORE_AXES; axis++)
        if (outline->origin[axis] < -3e18 || outline->origin[axis] + outline->size[axis] > 3e18)
            return false;
    return outline->population < 0x1p63;
}

void fuzz_pattern(const char *start, const uint8_t *data, size_t size)
{
    char *bytes = malloc(strlen(start) + size + !(*start || size));
    REQUIRE(bytes);
    memcpy(mempcpy(bytes, start, strlen(start)), data, size);
    size += strlen(start);

    core_pattern measured = {0}, pattern = {0};
    formats_summary summary;
    if (read_bytes(bytes, size, &measured, &summary) && read_bytes(bytes, size, &pattern, NULL) &&
        is_exact(&summary.outline))
        check_cells(&pattern, &summary.outline);
    core_pattern_free(&measured);
    core_pattern_free(&pattern);
    free(bytes);
}

static bool add_frame(gridstep_sim *sim, const char *name)
{
    gridstep_error err = {0};
    gridstep_series *series;
    if (gridstep_series_create(sim, name, NULL, &series, &err) == GRIDSTEP_OK)
        REQUIRE(gridstep_series_add(series, sim, &err) == GRIDSTEP_OK);
    else
        REQUIRE(err.status == GRIDSTEP_INVALID);
    const bool ok = series != NULL;
    gridstep_series_destroy(series);
    gridstep_error_clear(&err);
    return ok;
}

void fuzz_series(const char *name)
{
    static gridstep_sim *sim;
    if (!sim)
        REQUIRE(!gridstep_sim_create(
                    GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {2, 2}, .device = "reference"),
                    &sim, NULL) &&
                !gridstep_sim_step(sim, 10, NULL, NULL, NULL));
    if (add_frame(sim, name)) REQUIRE(add_frame(sim, name));
}
