name: cavity
description: Incompressible flow in a box with a moving lid, by Chorin's projection
size: [64, 64]
type: float64
spacing: 1/nx
params:
  Re: 100
  dt: min(0.2*Re/(nx*nx), 1/Re)   # within the limits for diffusion and for advection
  omega: 2/(1 + sin(pi/nx))       # of the over-relaxation
  tolerance: 1e-6                 # on the divergence
  steady: 1e-4                    # the acceleration below which the run ends
scalars: {time: 0, residual: 0, acceleration: 0}
# A staggered grid: u lies on a cell's right face, v on its lower face, and p at its centre.
fields:
  speed: {}
  u: {boundary: {x: fixed, y: antisymmetric}}
  v: {boundary: {x: antisymmetric, y: fixed}}
  p: {boundary: nearest}
  u_star: {boundary: fixed}
  v_star: {boundary: fixed}
update:
  - |
    def mean(a, b) = (a + b)/2;
    uu = pow(mean(u[-1,0], u), 2);                # momentum fluxes at the centres
    vv = pow(mean(v[0,-1], v), 2);
    uv = mean(u, u[0,1])*mean(v, v[1,0]);         # and at the lower right corners
    lid = y == 0 ? 2/(hy*hy) : 0;                 # what a lid at speed 1 adds to laplace(u)
    du = (laplace(u) + lid)/Re - (uu[1,0] - uu)/hx - (uv - uv[0,-1])/hy;
    dv = laplace(v)/Re - (vv[0,1] - vv)/hy - (uv - uv[-1,0])/hx;
    u_star' = x < nx - 1 ? u + dt*du : 0;
    v_star' = y < ny - 1 ? v + dt*dv : 0;
  # Red-black over-relaxation, until the corrected flow would have no divergence.
  - repeat:
      - |
        def divergence() = (u_star - u_star[-1,0] + v_star - v_star[0,-1])*nx - dt*laplace(p);
        def relaxed(colour) = (x + y)%2 == colour ? p - omega*hx*hx/(4*dt)*divergence() : p;
        p' = relaxed(0);
      - |
        p' = relaxed(1);
        residual' = grid_max(abs(divergence()));
    until: residual < tolerance
    limit: 100*nx
  - |
    u' = u_star - dt*(p[1,0] - p)/hx;
    v' = v_star - dt*(p[0,1] - p)/hy;
    speed' = sqrt(pow(mean(u'[-1,0], u'), 2) + pow(mean(v'[0,-1], v'), 2));
    acceleration' = grid_max(max(abs(u' - u), abs(v' - v)))/dt;
    time' = time + dt;
stop: acceleration < steady
