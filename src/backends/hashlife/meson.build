backend_sources += files(
  'backend.c',
  'hash.c',
  'jump.c',
  'leaves.c',
  'memo.c',
  'policy.c',
  'program.c',
  'steps.c',
  'storage.c',
  'tree.c',
  'worker.c',
)

# leaves.c picks one of these when it runs.
instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2'], 'avx512': ['-mavx512dq']}
endif
# They parse nothing, and clang takes minutes to instrument each.
unfuzzed = get_option('fuzzers') ? ['-fno-sanitize=all'] : []
foreach isa, flags : instruction_sets
  backend_parts += static_library('hashlife_' + isa, 'vectors.c',
    c_args: flags + unfuzzed + ['-DVECTORS=hashlife_' + isa],
    dependencies: own_headers, gnu_symbol_visibility: 'hidden')
endforeach
