name: heat-1d
description: Hot bands even out around a ring, by the 3-point stencil
size: [512]
type: float32
boundary: periodic
params:
  alpha: 0.4    # diffusivity * dt / dx^2; stable up to 1/2
fields:
  # The bands narrow to the right, and the narrow ones fade first.
  u: {init: "sin(16*pi*(x/nx)*(x/nx)) > 0 ? 100 : 20"}
update: |
  u' = u + alpha*(u[-1] + u[1] - 2*u);
