/* mpi: the program `gridstep-mpi`. It depends on src/include and on cli. Only comm.c calls MPI. */
#ifndef MPI_COMM_H
#define MPI_COMM_H

#include "gridstep.h"

/* Joins the job. Leave it even if this fails, which it does for all ranks or for none. */
bool mpi_join(gridstep_comm *comm, gridstep_error *err);
void mpi_leave(void);

#endif
