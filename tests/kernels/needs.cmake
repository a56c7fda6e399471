# The plugins that the tests load, in build/plugins/.
function(test_plugin name)
  add_library(plugin_${name} MODULE ${ARGN})
  gully_configure_test(plugin_${name})
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
  add_dependencies(gully-tests plugin_${name})
endfunction()

file(GLOB example CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/plugin/*.c)
test_plugin(example ${example})
test_plugin(faulty ${PROJECT_SOURCE_DIR}/tests/standalone/plugins/faulty.c)
test_plugin(outdated ${PROJECT_SOURCE_DIR}/tests/standalone/plugins/outdated.c)
