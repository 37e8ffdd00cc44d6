add_subdirectory(bench)
add_subdirectory(ledger)
add_subdirectory(compare)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/handshake/CMakeLists.txt)
  add_subdirectory(handshake)
endif()

add_custom_target(wattle_measure)
add_dependencies(wattle_measure wattle_bench wattle_ledger_bench wattle_compare)
