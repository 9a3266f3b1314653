# Every build compiles the targets. Only `./dev fuzz` links them, which takes clang.
fuzz_files = run_command('sh', '-c', 'cd "$0" && ls *.c', meson.current_source_dir(),
  check: true).stdout().split()
fuzz_deps = [engine_dep]

if not get_option('fuzzers')
  static_library('fuzz', fuzz_files, dependencies: fuzz_deps)
  subdir_done()
endif

foreach file : fuzz_files
  if file != 'fuzz.c'
    executable(file.split('.')[0], file, 'fuzz.c', dependencies: fuzz_deps,
      link_args: '-fsanitize=fuzzer')
  endif
endforeach
