# Jacobi's iteration for Poisson's equation, -laplacian(u) = source, with cells 1 apart. On a side
# of n cells the error falls tenfold in about n*n/2 steps. Try --init source=FILE.npy.
name: jacobi
description: The potential of four charges in an earthed box, by Jacobi's iteration
size: [128, 128]
type: float32
boundary: fixed
fields:
  u: {init: "0"}
constants:
  # Four squares, of alternating sign.
  source: {init: "abs(abs(x/nx - 0.5) - 0.18) < 0.04 && abs(abs(y/ny - 0.5) - 0.18) < 0.04 ? ((x < nx/2) == (y < ny/2) ? 0.01 : -0.01) : 0"}
update: |
  u' = 0.25*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] + source);
