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
)
