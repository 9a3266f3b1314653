/* A rule's stop condition, of `population` and `t`. It is written in the language of models, and
 * the host evaluates it. */
#ifndef SIM_STOP_H
#define SIM_STOP_H

#include "base/error.h"

/* Simulations that only one thread uses at a time may share one. */
typedef struct sim_stop sim_stop;

/* On failure *out is NULL. */
bool sim_stop_compile(const char *text, sim_stop **out, gridstep_error *err);

/* Both accept NULL. */
sim_stop *sim_stop_retain(sim_stop *stop);
void sim_stop_release(sim_stop *stop);

const char *sim_stop_text(const sim_stop *stop);

/* Accepts NULL. */
bool sim_stop_reads_population(const sim_stop *stop);

bool sim_stop_holds(sim_stop *stop, uint64_t step, uint64_t population);

#endif
