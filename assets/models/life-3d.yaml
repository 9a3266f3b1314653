# Carter Bays's Life 5766: a cell with 5 to 7 of its 26 neighbours alive survives, and one with 6
# is born. Many of Conway's patterns, the glider too, work here when they are two planes thick.
name: life-3d
description: A soup settles under Bays's Life 5766, in three dimensions
size: [96, 96, 96]
type: uint8
boundary: periodic
params:
  survive_min: 5
  survive_max: 7
  birth_min: 6
  birth_max: 6
  density: 0.25    # of the soup
fields:
  alive: {init: "random() < density ? 1 : 0"}
update: |
  row = alive[-1,0,0] + alive + alive[1,0,0];
  plane = row[0,-1,0] + row + row[0,1,0];
  n = plane[0,0,-1] + plane + plane[0,0,1] - alive;
  alive' = alive ? n >= survive_min && n <= survive_max : n >= birth_min && n <= birth_max;
