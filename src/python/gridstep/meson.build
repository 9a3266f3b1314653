# The build folder holds the whole package too, so that the tests can import it from there.
package = {'build_by_default': true, 'install': true, 'install_tag': 'python-runtime',
  'install_dir': python.get_install_dir(pure: false) / 'gridstep'}

foreach name : [
  '__init__.py',
  '_arrays.py',
  '_census.py',
  '_chunks.py',
  '_context.py',
  '_datasets.py',
  '_declarations.pyi',
  '_errors.py',
  '_handle.py',
  '_library.py',
  '_listings.py',
  '_mappings.py',
  '_model_dict.py',
  '_options.py',
  '_periods.py',
  '_pictures.py',
  '_regression.py',
  '_simulation.py',
  '_stepping.py',
  '_sweep.py',
  'py.typed',
  'pytest_plugin.py',
]
  custom_target(input: name, output: name, command: ['cp', '@INPUT@', '@OUTPUT@'], kwargs: package)
endforeach

custom_target(input: ['../declare.py', '../../include/gridstep.h'], output: '_declarations.py',
  command: [python, '@INPUT@', '@OUTPUT@', cc.cmd_array()], kwargs: package)

# The package loads its own copy of the library, which has no version in its name.
shared_module('gridstep', kwargs: package + library_contents)
