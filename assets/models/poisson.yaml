name: poisson
description: Solves -laplace(u) = f in the unit square by conjugate gradients, in one step
size: [256, 256]
type: float64
spacing: [1/nx, 1/ny]
boundary: antisymmetric   # u is 0 on the square's sides
params: {tolerance: 1e-10}
scalars:
  rr: 0
  goal: 0
  alpha: 0
  beta: 0
  iterations: {type: int32}
constants:
  X: {axis: x, init: (x + 0.5)*hx}
  Y: {axis: y, init: (y + 0.5)*hy}
  # The solution for this is X*(1 - X)*Y*(1 - Y)*exp(X + Y).
  f: X*Y*exp(X + Y)*((X + 3)*(1 - Y) + (1 - X)*(Y + 3))
fields: {u: {}, r: {}, p: {}, q: {}}
update:
  - |
    r' = f + laplace(u);
    rr' = grid_sum(r'*r');
    goal' = tolerance*tolerance*grid_sum(f*f);
    beta' = 0;
  - repeat:
      - |
        p' = r + beta*p;
        q' = -laplace(p');
        alpha' = rr > 0 ? rr/grid_sum(p'*q') : 0;
      - |
        u' = u + alpha*p;
        r' = r - alpha*q;
        rr' = grid_sum(r'*r');
        beta' = rr > 0 ? rr'/rr : 0;
        iterations' = iterations + 1;
    until: rr <= goal
    limit: 20*(nx + ny)
stop: iterations > 0
