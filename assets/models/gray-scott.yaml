# Gray and Scott's reaction U + 2V -> 3V, with diffusion as J. E. Pearson simulated it.
# Try --set F=0.055 --set k=0.062 for coral.
name: gray-scott
description: Spots grow and divide in a reaction of two chemicals
size: [256, 256]
type: float32
boundary: periodic
params:
  Du: 0.16    # diffusion of u; stable while well below 1/4
  Dv: 0.08
  F: 0.035    # the rate at which u is fed, and both are drained
  k: 0.065    # the rate at which v decays
fields:
  u: {init: "1"}
  v: {init: "abs(x - nx/2) < 10 && abs(y - ny/2) < 10 ? 0.25 + 0.02*random() : 0"}
update: |
  lap_u = u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u;
  lap_v = v[-1,0] + v[1,0] + v[0,-1] + v[0,1] - 4*v;
  u' = u + Du*lap_u - u*v*v + F*(1 - u);
  v' = v + Dv*lap_v + u*v*v - (F + k)*v;
