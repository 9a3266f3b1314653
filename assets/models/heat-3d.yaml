name: heat-3d
description: A hot box cools into a solid, by the 7-point stencil
size: [64, 64, 64]
type: float32
boundary: periodic
params:
  alpha: 0.125    # diffusivity * dt / dx^2; stable up to 1/6
fields:
  u: {init: "abs(x/nx - 0.5) < 0.3 && abs(y/ny - 0.5) < 0.2 && abs(z/nz - 0.5) < 0.25 ? 100 : 20"}
update: |
  u' = u + alpha*(u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1] - 6*u);
