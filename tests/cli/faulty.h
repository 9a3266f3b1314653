/* A layer in front of OpenCL that makes one call or command fail. A test links it, or preloads it
 * and sets:
 *   FAULTY_AT=N      the call that fails, counted from 1
 *   FAULTY_COMMAND=N the command that is enqueued without an error, but then does nothing and says
 * so only in its own event FAULTY_LOG=FILE  gets, at exit, the calls made, the objects never
 * released and the failed call
 */
#ifndef TESTS_FAULTY_H
#define TESTS_FAULTY_H

typedef struct {
    long calls, fails_at;
    long commands, command_fails_at;
    int code;           /* that it fails with */
    const char *failed; /* its name, or its kernel's, once it has */
    long objects;       /* made and not yet released */
} faulty_state;

/* Each thread has its own. */
faulty_state *faulty(void);

#endif
