cmocka = dependency('cmocka', required: get_option('tests'))
executable('test_differential', 'unit/test_differential.c', dependencies: [engine_dep, cmocka])
