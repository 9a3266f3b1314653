/* gridstep view: executes gridstep-view, so that this program needs no SDL. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/cli.h"

#define VIEWER "gridstep-view"

int cli_view(int argc, char **argv)
{
    (void)argc;
    char path[PATH_MAX + sizeof VIEWER] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    if (slash) {
        memcpy(slash + 1, VIEWER, sizeof VIEWER);
        argv[0] = path;
        execv(path, argv);
    }
    argv[0] = (char[]){VIEWER};
    execvp(VIEWER, argv);
    fprintf(stderr,
            "gridstep: cannot start " VIEWER
            ": %s. It is built only where SDL2 is found, with Dear ImGui and fontconfig "
            "(libsdl2-dev, libimgui-dev, libfontconfig-dev); `gridstep run` needs no window\n",
            strerror(errno));
    return CLI_EXIT_SYSTEM;
}
