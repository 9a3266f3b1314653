#include <string.h>

#include "apps/cli/arguments.h"
#include "apps/cli/help.h"
#include "apps/cli/job.h"
#include "apps/viewer/disconnect.h"
#include "apps/viewer/window/display.h"
#include "apps/viewer/window/loop.h"
#include "base/clock.h"

/* The window closes at once, though the worker may still have files to write. */
static int show(const cli_options *options, viewer_display *display, viewer_watcher *watcher,
                double started_at, gridstep_error *err)
{
    viewer_mailbox *mailbox = viewer_mailbox_create(viewer_watcher_notify, watcher);
    viewer_worker *worker = NULL;
    bool ok = mailbox ? viewer_worker_start(options, mailbox, started_at, &worker, err)
                      : base_out_of_memory(err);
    int status = CLI_EXIT_DONE;
    if (ok) {
        viewer_disconnect_set_worker(worker);
        ok = viewer_loop(options, display, watcher, mailbox, err);
        status = viewer_disconnect_finish_worker();
    }
    viewer_mailbox_destroy(mailbox);
    return ok ? status : cli_fail(err);
}

/* SDL starts before OpenCL, which some drivers need. */
static int view(int argc, char **argv)
{
    const double started_at = base_now();
    gridstep_error err = {0};
    cli_options options;
    viewer_watcher *watcher = NULL;
    viewer_display *display = NULL;
    viewer_disconnect_install();
    const bool ok = cli_options_parse(CLI_VIEW, argc, argv, &options, &err) &&
                    cli_job_check(&options, &err) && viewer_watcher_create(&watcher, &err) &&
                    viewer_display_open(&display, &err) &&
                    viewer_watcher_start(watcher, viewer_display_wake, &err);
    const int status = ok ? show(&options, display, watcher, started_at, &err) : cli_fail(&err);
    viewer_watcher_destroy(watcher);
    viewer_display_close(display);
    cli_options_free(&options);
    return status;
}

int main(int argc, char **argv)
{
    cli_reserve_standard_streams();
    if (cli_wants_help(argc, argv)) return cli_print_help(cli_view_help);
    if (argc == 2 && strcmp(argv[1], "--version") == 0) return cli_print_version();
    char command[] = "view";
    argv[0] = command;
    cli_begin_command();
    return cli_end_command(view(argc, argv));
}
