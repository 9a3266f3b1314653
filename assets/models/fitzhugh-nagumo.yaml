# FitzHugh's and Nagumo's model of a nerve or heart membrane: u is the voltage, and v the slow
# recovery that follows it.
name: fitzhugh-nagumo
description: A broken wave curls into a spiral in an excitable medium
size: [256, 256]
type: float32
boundary: nearest
params:
  D: 0.5          # diffusion of u; stable while dt*(8*D + 3) < 2
  a: 0.5          # the larger, the harder to excite
  b: 0.8
  epsilon: 0.08   # how fast v is, against u
  dt: 0.2
fields:
  # The left half is excited, and the top half cannot be yet.
  u: {init: "x < nx/2 ? 2 : -1"}
  v: {init: "y < ny/2 ? 1 : -0.6"}
update: |
  lap = u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u;
  u' = u + dt*(D*lap + u - u*u*u/3 - v);
  v' = v + dt*epsilon*(u + a - b*v);
