cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# The tests keep their built kernels to themselves.
test_env = {
  'GRIDSTEP_CACHE_DIR': meson.current_build_dir() / 'cache',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'cache-pocl',
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
}
# Meson has malloc fill memory with garbage, which slows the driver's compiler by a fifth. The
# tests that are mostly compiling get their garbage under `./dev sanitize`.
# Huge pages and a larger cache of small blocks save that compiler another twelfth.
compiling_env = test_env + {
  'MALLOC_PERTURB_': '0',
  'GLIBC_TUNABLES': 'glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864:glibc.malloc.tcache_count=4096',
}

# Meson starts higher priorities first. Ending on the short tests keeps every core busy.
slow = ['circuit', 'slabs']
# `./dev sanitize` skips these. They spend minutes there in host code that other tests reach too.
long = ['circuit', 'differential', 'tree_differential']

# This one sees only what a user of the library does.
test('api', executable('test_api', 'unit/test_api.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

test('api_batches',
  executable('test_api_batches', 'unit/test_api_batches.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

test('api_contexts',
  executable('test_api_contexts', 'unit/test_api_contexts.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

test('api_editing',
  executable('test_api_editing', 'unit/test_api_editing.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

test('api_rows',
  executable('test_api_rows', 'unit/test_api_rows.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

test('api_series',
  executable('test_api_series', 'unit/test_api_series.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

helpers = static_library('helpers',
  files('unit/random_model.c', 'unit/random_rule.c', 'unit/rule_trial.c', 'unit/stencil_trial.c',
    'unit/strip_trial.c'),
  dependencies: [features_dep, cmocka])
unit = {'link_with': helpers, 'dependencies': [features_dep, cmocka]}
weak_models = static_library('weak_models', 'unit/weak_models.c', dependencies: [features_dep, cmocka])
differential = unit + {'link_whole': weak_models, 'link_args': '-Wl,--wrap=language_load'}

foreach name : [
  'circuit',
  'compare',
  'describe',
  'device',
  'evaluate',
  'functions',
  'hashlife',
  'language',
  'pattern_files',
  'plans',
  'reference',
  'rule',
  'rule_file',
  'slabs',
  'snapshot',
  'stencil_plans',
  'tiles',
  'tuning',
]
  test(name, executable('test_' + name, 'unit/test_' + name + '.c',
      kwargs: name == 'slabs' ? differential : unit),
    env: name == 'slabs' ? compiling_env : test_env, timeout: 1800, priority: name in slow ? 2 : 0,
    suite: (name in long ? ['long'] : []) + (name in ['device', 'slabs'] ? ['drivers'] : []))
endforeach

test('bench_models',
  executable('test_bench_models', 'unit/test_bench_models.c', dependencies: [cli_dep, cmocka]),
  env: test_env)

test('faults', executable('test_faults', 'unit/test_faults.c', 'cli/faulty.c', kwargs: unit),
  env: test_env, timeout: 1800, priority: 2)

foreach name : [
  'batch_differential',
  'circuit_differential',
  'convolve_differential',
  'cpu_differential',
  'differential',
  'digest_differential',
  'edit_differential',
  'layout_differential',
  'observer_differential',
  'passes_differential',
  'range_differential',
  'render_differential',
  'repeats_differential',
  'rows_differential',
  'boundary_differential',
  'soups_differential',
  'sparse_differential',
  'staged_differential',
  'stencil_differential',
  'subnormal_differential',
  'tile_changes_differential',
  'tree_differential',
  'volume_differential',
  'wavefront_differential',
]
  program = executable('test_' + name, 'unit/test_' + name + '.c', kwargs: differential)
  test(name, program, env: compiling_env, timeout: 1800, priority: 1,
    suite: name in long ? ['long', 'drivers'] : ['drivers'])
  test(name + '_oclgrind', find_program('oclgrind.sh'), args: [program, '--small'],
    env: test_env, timeout: 1800, priority: 1, suite: 'oclgrind')
endforeach

foreach layer : ['faulty', 'spy', 'weak']
  shared_module(layer, 'cli/' + layer + '.c', dependencies: [cc.find_library('dl', required: false),
    dependency('OpenCL').partial_dependency(compile_args: true)])
endforeach

# The program, with a layer that fails its own allocations and the last steps of its outputs.
wrapped = ['aligned_alloc', 'calloc', 'fsync', 'linkat', 'malloc', 'open_memstream', 'posix_memalign',
  'pthread_create', 'realloc', 'reallocarray', 'rename', 'strdup', 'strndup', 'tsearch', 'vasprintf']
executable('gridstep_faulty', cli_main, 'cli/faulty_host.c', dependencies: cli_dep,
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped))

# The tests copy it to the name of NVIDIA's driver.
shared_module('fake_nvidia', 'cli/fake_nvidia.c', dependencies: [cc.find_library('dl', required: false),
  dependency('OpenCL').partial_dependency(compile_args: true)])

executable('slab_cost', 'bench/slab_cost.c', dependencies: features_dep)

# bench/compare_stencil.py compiles this itself, for the machine at hand. The target is for clang-tidy.
shared_module('plain_heat', 'bench/plain_heat.c', dependencies: dependency('openmp', required: false),
  build_by_default: false)

subdir('toy')
subdir('fuzz')
