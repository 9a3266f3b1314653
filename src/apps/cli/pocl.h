/* PoCL needs a folder to work in. It reports no device if it cannot make one, and trusts whatever
 * it finds there, so a damaged file crashes it. gridstep's own cache is checked and holds all that
 * PoCL built, so each process gives PoCL a fresh folder, unless the user has set POCL_CACHE_DIR. */
#ifndef CLI_POCL_H
#define CLI_POCL_H

/* Also removes the folders of processes that were killed. Call before any thread starts. */
void cli_pocl_prepare(void);

/* Removes the folder, if it is still there. A signal handler may call it. */
void cli_pocl_clean_up(void);

#endif
