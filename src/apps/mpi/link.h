/* mpi: the program `gridstep-mpi`. It depends on src/include and on cli. Only link.c calls MPI. */
#ifndef MPI_LINK_H
#define MPI_LINK_H

#include "gridstep_slabs.h"

/* Joins the job. Leave it even if this fails, which it does for all ranks or for none. */
bool mpi_join(gridstep_link *link, gridstep_error *err);
void mpi_leave(void);

#endif
