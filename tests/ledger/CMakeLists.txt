if(NOT TARGET wattle_ledger)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS chain parts)
  add_executable(test_ledger_${name} ${name}.c)
  target_link_libraries(test_ledger_${name} PRIVATE test_support wattle_ledger_parts
                        wattle_app_ledger)
  add_test(NAME ledger.${name} COMMAND test_ledger_${name})
  set_tests_properties(ledger.${name} PROPERTIES LABELS ledger)
endforeach()

# Each test_NAME.py runs the built program as a user would.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "ledger.\\1" name ${script})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli>
                   WATTLE_FAULTS=$<TARGET_FILE:cli_faults> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
                   ${Python3_EXECUTABLE} -B ${script})
  set_tests_properties(${name} PROPERTIES LABELS ledger)
endforeach()
