/* mpi: the program `gridstep-mpi`. It depends on src/include and on cli. Only link.c calls MPI. */
#ifndef MPI_LINK_H
#define MPI_LINK_H

#include "gridstep_slabs.h"

typedef struct {
    gridstep_link link;
    int local_ranks; /* on this machine */
} mpi_world;

/* Joins the job. Leave it even if this fails, which it does for all ranks or for none. */
bool mpi_join(mpi_world *world, gridstep_error *err);
void mpi_leave(void);

#endif
