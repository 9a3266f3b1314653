# The wave equation by the leapfrog scheme: u is the height, and v its change in the last step.
name: wave
description: Ripples from a drop echo around a tank
size: [384, 384]
type: float32
boundary: nearest    # walls that reflect; `fixed` makes a drum
params:
  c: 0.5    # speed in cells a step; stable below 1/sqrt(2)
fields:
  u: {init: "exp(-min(((x - nx/3)*(x - nx/3) + (y - ny/3)*(y - ny/3))/50, 30))"}
  v: {init: "0"}
update: |
  v' = v + c*c*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u);
  u' = u + v';
