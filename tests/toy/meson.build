# The table of src/backends with one more line, which the linker takes instead of the library's.
test('toy_backend',
  executable('test_toy_backend', 'backend.c', 'test_toy_backend.c', backend_table,
    c_args: '-DBACKENDS=BACKEND(toy)' + backend_list, dependencies: [features_dep, cmocka]),
  env: test_env)
