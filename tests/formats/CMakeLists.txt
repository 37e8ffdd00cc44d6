# The programs' stored formats. The folders hold samples of version 1, which every release must
# open: never change or regenerate one, and add a new one for a new version.
if(NOT TARGET wattle_node)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(test_formats_counter counter.c)
target_link_libraries(test_formats_counter PRIVATE test_support wattle_cluster_parts)
add_test(NAME formats.counter COMMAND test_formats_counter)
set_tests_properties(formats.counter PROPERTIES LABELS cli)

set(modules scripts/cluster tests/cluster tests/ledger tests/cli)
list(TRANSFORM modules PREPEND ${PROJECT_SOURCE_DIR}/)
list(JOIN modules : modules)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "formats.\\1" name ${script})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli> PYTHONPATH=${modules}
                   ${Python3_EXECUTABLE} -B ${script})
  set_tests_properties(${name} PROPERTIES LABELS cli)
endforeach()
set_tests_properties(formats.log PROPERTIES LABELS cluster)
