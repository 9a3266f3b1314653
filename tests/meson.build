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

# This one sees only what a user of the library does.
test('api', executable('test_api', 'unit/test_api.c', dependencies: [gridstep_dep, cmocka]),
  env: test_env, timeout: 600)

unit_files = run_command('sh', '-c', 'cd "$0" && ls unit/*.c', meson.current_source_dir(),
  check: true).stdout().split()
helper_files = []
foreach file : unit_files
  if not file.startswith('unit/test_')
    helper_files += file
  endif
endforeach
helpers = static_library('helpers', helper_files, dependencies: [engine_dep, cmocka])

foreach file : unit_files
  name = file.replace('unit/test_', '').replace('.c', '')
  if file.startswith('unit/test_') and name != 'api'
    program = executable('test_' + name, file, name == 'faults' ? 'cli/faulty.c' : [], link_with: helpers,
      dependencies: [engine_dep, cmocka])
    test(name, program, env: test_env, timeout: 1800)
    if name.endswith('differential')
      test(name + '_oclgrind', find_program('oclgrind.sh'), args: [program, '--small'],
        env: test_env, timeout: 1800, priority: 1, suite: 'oclgrind')
    endif
  endif
endforeach

shared_module('faulty', 'cli/faulty.c', dependencies: [cc.find_library('dl', required: false),
  dependency('OpenCL').partial_dependency(compile_args: true)])
shared_module('spy', 'cli/spy.c', dependencies: [cc.find_library('dl', required: false),
  dependency('OpenCL').partial_dependency(compile_args: true)])

# compare_stencil.py compiles this itself, for the machine at hand. The target is for clang-tidy.
shared_module('plain_heat', 'plain_heat.c', dependencies: dependency('openmp', required: false),
  build_by_default: false)

subdir('fuzz')
