# The weight update of one layer of a neural network. With --size MxN there are N rows, one for
# each gradient, and M columns, one for each input. Load both with --init.
name: outer-product
description: A matrix gains the outer product of two vectors at every step
size: [384, 256]
type: float32
fields:
  weights: {init: "0"}
constants:
  gradients: {axis: y, init: "0.01*cos(4*pi*y/ny)"}
  input: {axis: x, init: "sin(6*pi*(x + 0.5)/nx)"}
update: |
  weights' = weights + gradients*input;
