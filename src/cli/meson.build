cli_sources = files(
  'arguments.c',
  'bench.c',
  'bench_cases.c',
  'help.c',
  'inventory.c',
  'main.c',
  'options.c',
  'outputs.c',
  'pocl.c',
  'progress.c',
  'run.c',
  'signals.c',
  'stats.c',
  'summary.c',
)
cli_deps = [engine_dep, dependency('jansson')]
