# The Ising model by Metropolis's method. A spin is 1 for up or 0 for down, so the magnetisation is
# twice the mean less 1. A step updates one colour of a checkerboard, so two steps are a sweep, and
# periodic sides should be even. Below the critical temperature of 2.269, one direction wins.
name: ising
description: Domains of spins form in a magnet near its critical temperature
size: [256, 256]
type: uint8
boundary: periodic
params:
  temperature: 2.2    # in units of the coupling
  up: 0.5             # the share of spins that start up
fields:
  spin: {init: "random() < up ? 1 : 0"}
update: |
  ups = spin[-1,0] + spin[1,0] + spin[0,-1] + spin[0,1];
  alike = spin ? ups : 4 - ups;
  // A flip costs the energy 4*alike - 8.
  chance = alike == 4 ? exp(-8.0/temperature) : alike == 3 ? exp(-4.0/temperature) : 1;
  spin' = (x + y + t) % 2 == 0 && fast_random() < chance ? 1 - spin : spin;
