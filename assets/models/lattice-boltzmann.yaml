# The D2Q9 lattice of Qian, d'Humieres and Lallemand, with the collision of Bhatnagar, Gross and
# Krook. Each f is the fluid that leaves a cell towards one point of the compass; north is up.
# Try --init solid=FILE.npy for a shape of your own. Walls are made that way too: a boundary acts on
# each f alone, so `nearest` is an open side, and `fixed` a vacuum.
name: lattice-boltzmann
description: A flow sheds vortices behind a tilted plate, on the D2Q9 lattice
size: [480, 160]
type: float32
boundary: periodic
params:
  U: 0.1            # the speed of the inflow, in cells a step; keep it below about 0.15
  viscosity: 0.02   # much less is unstable
  inlet: 8          # how many columns on the left drive the flow
fields:
  speed: {init: "solid > 0 ? 0 : U"}    # only there to be looked at
  f0: {init: "(1 - 1.5*U*U)*4/9"}
  fe: {init: "(1 + 3*U + 3*U*U)/9"}
  fw: {init: "(1 - 3*U + 3*U*U)/9"}
  fn: {init: "(1 - 1.5*U*U)/9"}
  fs: {init: "(1 - 1.5*U*U)/9"}
  fne: {init: "(1 + 3*U + 3*U*U)/36"}
  fsw: {init: "(1 - 3*U + 3*U*U)/36"}
  fse: {init: "(1 + 3*U + 3*U*U)/36"}
  fnw: {init: "(1 - 3*U + 3*U*U)/36"}
constants:
  # The plate is sized by the shorter of nx/3 and ny, so that it never chokes the flow.
  solid:
    init: >
      abs((x - nx/4) - (y - ny/2)) < min(nx/3, ny)/40 + 0.5 &&
      abs((x - nx/4) + (y - ny/2)) < min(nx/3, ny)/6 ? 1 : 0
update: |
  // Stream: take in what the neighbours sent this way.
  e = fe[-1,0];    w = fw[1,0];     n = fn[0,1];      s = fs[0,-1];
  ne = fne[-1,1];  sw = fsw[1,-1];  se = fse[-1,-1];  nw = fnw[1,1];

  // The inlet sets the velocity but keeps the density, so mass is conserved.
  rho = f0 + e + w + n + s + ne + sw + se + nw;
  ux = x < inlet ? U : (e + ne + se - w - nw - sw)/rho;
  uy = x < inlet ? 0 : (s + se + sw - n - ne - nw)/rho;
  omega = x < inlet ? 1 : 1/(3*viscosity + 0.5);

  // Collide: relax towards equilibrium. A solid cell sends everything back instead.
  uu = ux*ux + uy*uy;
  base = 1 - 1.5*uu;
  up = ux - uy;
  down = ux + uy;
  side = rho/9;
  corner = side/4;
  f0' = solid > 0 ? f0 : f0 + omega*(4*side*base - f0);
  fe' = solid > 0 ? w : e + omega*(side*(base + ux*(4.5*ux + 3)) - e);
  fw' = solid > 0 ? e : w + omega*(side*(base + ux*(4.5*ux - 3)) - w);
  fn' = solid > 0 ? s : n + omega*(side*(base + uy*(4.5*uy - 3)) - n);
  fs' = solid > 0 ? n : s + omega*(side*(base + uy*(4.5*uy + 3)) - s);
  fne' = solid > 0 ? sw : ne + omega*(corner*(base + up*(4.5*up + 3)) - ne);
  fsw' = solid > 0 ? ne : sw + omega*(corner*(base + up*(4.5*up - 3)) - sw);
  fse' = solid > 0 ? nw : se + omega*(corner*(base + down*(4.5*down + 3)) - se);
  fnw' = solid > 0 ? se : nw + omega*(corner*(base + down*(4.5*down - 3)) - nw);
  speed' = solid > 0 ? 0 : sqrt(uu);
