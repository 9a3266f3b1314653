name: heat-float64
description: The same in double precision
size: [256, 256]
type: float64
boundary: periodic
params:
  alpha: 0.2    # diffusivity * dt / dx^2; stable up to 1/4
fields:
  u: {init: "min(abs(x/nx - 0.5), abs(y/ny - 0.5)) < 0.05 && max(abs(x/nx - 0.5), abs(y/ny - 0.5)) < 0.35 ? 100 : 20"}
update: |
  u' = u + alpha*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u);
