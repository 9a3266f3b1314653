name: sandpile
description: The sandpile of Bak, Tang and Wiesenfeld, from one heap until no cell topples
size: [257, 257]
type: int32
boundary: fixed   # grains that fall off the edge are lost
params: {grains: nx*ny}
fields:
  h: "x == floor(nx/2) && y == floor(ny/2) ? grains : 0"
# A cell topples as often as it can, and each time gives a grain to each of its four neighbours.
update: |
  topples = h >> 2;
  h' = (h & 3) + topples[-1,0] + topples[1,0] + topples[0,-1] + topples[0,1];
stop: grid_max(h) < 4
