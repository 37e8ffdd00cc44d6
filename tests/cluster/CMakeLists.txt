# Each test_NAME.py here starts an etcd of its own, through scripts/cluster/etcd.py.
if(NOT TARGET wattle_app_etcd)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_executable(etcd_probe probe.c)
target_link_libraries(etcd_probe PRIVATE wattle_app_etcd)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "cluster.\\1" name ${script})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli>
                   WATTLE_FAULTS=$<TARGET_FILE:cli_faults> WATTLE_PROBE=$<TARGET_FILE:etcd_probe>
                   PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/cluster:${PROJECT_SOURCE_DIR}/tests/cli
                   ${Python3_EXECUTABLE} -B ${script})
  set_tests_properties(${name} PROPERTIES COST 30 LABELS cluster)
endforeach()
