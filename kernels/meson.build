kernel_files = files(
  'common/lanes.cl',
  'common/life.cl',
  'common/plain.cl',
  'common/share.cl',
  'families/life_cpu.cl',
  'families/life_cpu_layout.cl',
  'families/life_gpu.cl',
  'families/life_gpu_layout.cl',
  'ops/census.cl',
  'ops/crop.cl',
  'ops/soup.cl',
)
