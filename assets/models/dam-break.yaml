name: dam-break
description: Shallow water after a dam has gone, with the longest stable time step
size: [1000]
spacing: length/nx
params: {length: 100, upstream: 2, downstream: 0.5, g: 9.81, cfl: 0.45, end: 8}
scalars: {time: 0, dt: 0}
fields:
  h: {init: "2*x < nx ? upstream : downstream", boundary: symmetric}   # the depth
  q: {boundary: antisymmetric}                                         # the discharge
update:
  - |
    def speed(h, q) = abs(q/h) + sqrt(g*h);
    dt' = min(cfl*hx/grid_max(speed(h, q)), end - time);
  # Finite volumes: limited slopes, and Rusanov's flux through each cell's right face.
  - integrate: |
      def minmod(a, b) = a*b <= 0 ? 0 : abs(a) < abs(b) ? a : b;
      def half_slope(a) = minmod(a - a[-1], a[1] - a)/2;
      def momentum(h, q) = q*q/h + g*h*h/2;
      sh = half_slope(h);
      sq = half_slope(q);
      hl = h + sh;
      ql = q + sq;
      hr = h[1] - sh[1];
      qr = q[1] - sq[1];
      c = max(speed(hl, ql), speed(hr, qr));
      fh = (ql + qr - c*(hr - hl))/2;
      fq = (momentum(hl, ql) + momentum(hr, qr) - c*(qr - ql))/2;
      dh/dt = (fh[-1] - fh)/hx;
      dq/dt = (fq[-1] - fq)/hx;
      dtime/dt = 1;
    method: heun
    dt: dt
stop: time >= end
