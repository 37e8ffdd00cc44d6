# Each test_NAME.py runs nodes as a user would, on an etcd of its own.
if(NOT TARGET wattle_node)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(modules scripts/cluster tests/cluster tests/ledger tests/cli tests/formats)
list(TRANSFORM modules PREPEND ${PROJECT_SOURCE_DIR}/)
list(JOIN modules : modules)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "node.\\1" name ${script})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli> PYTHONPATH=${modules}
                   ${Python3_EXECUTABLE} -B ${script})
  set_tests_properties(${name} PROPERTIES COST 30 LABELS cluster)
endforeach()
