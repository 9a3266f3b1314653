#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "cli/signals.h"

static atomic_bool bar_is_on_screen; /* a fact about the one standard error, so not in a handle */

base_label cli_metric(double value)
{
    if (value < 999.5) return base_label_of("%.3g", value);
    const char *prefix = "kMGTPE";
    for (value /= 1000; value >= 999.5 && prefix[1]; prefix++) value /= 1000;
    return base_label_of("%.3g %c", value, *prefix);
}

base_label cli_duration(double seconds)
{
    if (seconds > 0 && seconds < 0.9995e-3) return base_label_of("%.3g us", seconds * 1e6);
    if (seconds < 0.9995) return base_label_of("%.3g ms", seconds * 1000);
    if (seconds < 100) return base_label_of("%.3g s", seconds);
    if (seconds > 1e5) return base_label_of("%.3g days", seconds / 86400);
    const int whole = (int)seconds;
    if (whole < 3600) return base_label_of("%d min %02d s", whole / 60, whole % 60);
    return base_label_of("%d h %02d min", whole / 3600, whole / 60 % 60);
}

base_label cli_exactly(double value)
{
    for (int digits = 15;; digits++) {
        const base_label text = base_label_of("%.*g", digits, value);
        if (digits == 17 || strtod(text.text, NULL) == value) return text;
    }
}

cli_progress cli_progress_start(const char *label, uint64_t total)
{
    return (cli_progress){.label = label, .total = total, .is_shown = isatty(STDERR_FILENO)};
}

static void draw(const cli_progress *progress, uint64_t done, double rate)
{
    static const char full[] = "##############################";
    static const char empty[] = "------------------------------";
    const double share = (double)done / (double)progress->total;
    const base_label words =
        base_label_of("%3d%%  %s steps/s  %s left", (int)(100 * share), cli_metric(rate).text,
                      cli_duration((double)(progress->total - done) / rate).text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int columns = window.ws_col ? window.ws_col : 80;
    const int width =
        BASE_CLAMP(columns - 47 - (int)strlen(progress->label), 0, (int)sizeof full - 1);
    const int filled = (int)(share * width);
    char line[256];
    snprintf(line, sizeof line, "%s [%.*s%.*s] %s", progress->label, filled, full, width - filled,
             empty, words.text);
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
    bar_is_on_screen = true;
}

bool cli_progress_update(void *progress, uint64_t steps_done)
{
    cli_progress *p = progress;
    const uint64_t done = p->before + steps_done;
    const double now = p->is_shown ? base_now() : 0;
    if (p->started_at == 0) {
        p->started_at = p->drawn_at = now;
        p->done_at_start = done;
    } else if (now - p->drawn_at > 0.2 && done > p->done_at_start) {
        draw(p, done, (double)(done - p->done_at_start) / (now - p->started_at));
        p->drawn_at = now;
    }
    return !cli_signal() && !(p->must_stop && *p->must_stop);
}

void cli_progress_erase(void)
{
    if (bar_is_on_screen) fputs("\r\033[K", stderr);
    bar_is_on_screen = false;
}
