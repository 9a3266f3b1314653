cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# The tests keep their built kernels to themselves.
test_env = environment({
  'GRIDSTEP_CACHE_DIR': meson.current_build_dir() / 'cache',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'cache-pocl',
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
})

foreach name : ['circuit', 'compare', 'evaluate', 'language', 'plans', 'reference', 'rle', 'rule']
  test(name, executable('test_' + name, 'unit/test_' + name + '.c',
    dependencies: [engine_dep, cmocka]), timeout: 600)
endforeach

test('functions', executable('test_functions', 'unit/test_functions.c',
  dependencies: [language_dep, reference_dep, cmocka]), timeout: 600)

# This one sees only what a user of the library does.
test('api', executable('test_api', 'unit/test_api.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

foreach name, helpers : {'differential': [], 'stencil_differential': ['unit/random_model.c']}
  program = executable('test_' + name, 'unit/test_' + name + '.c', helpers,
    dependencies: [engine_dep, cmocka])
  test(name, program, env: test_env, timeout: 1800, priority: 1)
  test(name + '_oclgrind', find_program('oclgrind.sh'), args: [program, '--small'],
    env: test_env, timeout: 1800, priority: 1, suite: 'oclgrind')
endforeach

shared_module('spy', 'cli/spy.c', dependencies: [cc.find_library('dl', required: false),
  dependency('OpenCL').partial_dependency(compile_args: true)])

# compare_stencil.py compiles this itself, for the machine at hand. The target is for clang-tidy.
shared_module('plain_heat', 'plain_heat.c', dependencies: dependency('openmp', required: false),
  build_by_default: false)
