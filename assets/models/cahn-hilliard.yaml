# Cahn and Hilliard's equation. The two pure phases are c = -1 and c = 1, and the sum of c is
# conserved, in a box too. Try --set mix=-0.4 for droplets.
name: cahn-hilliard
description: A mixture separates into two phases, which coarsen
size: [256, 256]
type: float32
boundary: periodic
params:
  gamma: 0.7    # the square of an interface's width
  dt: 0.025     # stable while dt*(8 + 32*gamma) < 1
  mix: 0        # the mean of c at the start
fields:
  c: {init: "mix + 0.2*(random() - 0.5)"}
temporaries:
  mu: {walls: nearest}    # nothing flows through a fixed or nearest side
update: |
  // The chemical potential. Reading it at an offset makes the radius 2.
  mu = c*c*c - c - gamma*(c[-1,0] + c[1,0] + c[0,-1] + c[0,1] - 4*c);
  c' = c + dt*(mu[-1,0] + mu[1,0] + mu[0,-1] + mu[0,1] - 4*mu);
