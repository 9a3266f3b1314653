# `gridstep list` shows them in this order.
example_files = files(
  'patterns/glider.rle',
  'patterns/lwss.rle',
  'patterns/pulsar.rle',
  'patterns/gosper-gun.rle',
  'patterns/diehard.rle',
  'patterns/r-pentomino.rle',
  'patterns/acorn.rle',
  'patterns/replicator.rle',
  'patterns/brain-ship.rle',
  'patterns/wireworld-diodes.rle',
  'patterns/bug.rle',
  'models/heat.yaml',
  'models/heat-float64.yaml',
  'models/heat-1d.yaml',
  'models/heat-3d.yaml',
  'models/wave.yaml',
  'models/gray-scott.yaml',
  'models/fitzhugh-nagumo.yaml',
  'models/cahn-hilliard.yaml',
  'models/jacobi.yaml',
  'models/lattice-boltzmann.yaml',
  'models/life-3d.yaml',
  'models/outer-product.yaml',
)

rule_files = files('rules/BriansBrain.rule', 'rules/LifeHistory.rule', 'rules/WireWorld.rule')
