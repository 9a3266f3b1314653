name: shot
description: A seismic shot record over three layers, from a Ricker source to a line of receivers
size: [1000, 500]
spacing: 10         # metres; times are in milliseconds, and speeds in km/s
order: 8
boundary: fixed
subnormals: flush   # the fringe of a wave front is full of them
params:
  dt: 1.5
  frequency: 0.015
  sponge: min(40, nx/10)   # cells along each side that absorb
  depth: min(sponge + 2, (ny - 1)/2)
constants:
  c: "y < 0.35*ny ? 1.5 : y < 0.6*ny + 0.1*x ? 2.2 : 3"
  damping: 0.1*pow(max(0, 1 - min(min(x, nx - 1 - x), min(y, ny - 1 - y))/sponge), 2)
  keep: (1 - damping)/(1 + damping)
  gain: pow(c*dt, 2)/(1 + damping)
fields: {u: {}, old: {}}
points:
  source: [[(nx - 1)/2, depth]]
  receivers: {from: [0, depth], to: [nx - 1, depth], count: "max(nx/2, 1)"}
update:
  - |
    u' = u + (keep*(u - old) + gain*laplace(u));
    old' = u;
    def ricker(a) = (1 - 2*a*a)*exp(-a*a);
  - inject: pow(c*dt/hx, 2)*ricker(pi*(frequency*dt*t - 1))
    into: u
    at: source
probes:
  record: {value: u, at: receivers}
