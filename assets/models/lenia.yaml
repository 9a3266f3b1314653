# Bert Chan's Lenia (2019): Life made continuous. A cell grows where the mean over a ring round it
# is near `mu`, and fades elsewhere. These are the parameters of his glider Orbium, and the start is
# a spot behind an arc, which turns into one. Try --set R=26 --size 256 for a finer grid.
name: lenia
description: A smooth glider swims in a continuous cellular automaton
size: [128, 128]
type: float32
boundary: periodic
params:
  R: 13           # the ring's outer radius, in cells
  mu: 0.15
  sigma: 0.015    # how far from mu a cell still grows
  dt: 0.1
weights:
  ring: {radius: R, init: "r < R ? exp(-21*(r/R - 0.5)*(r/R - 0.5)) : 0", normalize: true}
constants:
  X: {axis: x, init: "(x - floor(nx/2))*13/R"}
  Y: {axis: y, init: "(y - floor(ny/2))*13/R"}
fields:
  a:
    init: |
      min(1, 1.2*exp(-pow(hypot(X - 2, Y)/4.5, 2))
           + 0.3*exp(-pow(hypot(X, Y) - 9, 2)/2)*(X > -3))
update: |
  excess = convolve(a, ring) - mu;
  growth = 2*exp(excess*excess*(-0.5/(sigma*sigma))) - 1;
  a' = clamp(a + dt*growth, 0, 1);
