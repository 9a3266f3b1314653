# gridstep-mpi.
