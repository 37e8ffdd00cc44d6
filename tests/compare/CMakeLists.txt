if(NOT TARGET wattle_compare)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "compare.\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  # A cost makes a first run start them early, so that it does not end on one long test.
  set_tests_properties(${name} PROPERTIES COST 60 LABELS compare SKIP_RETURN_CODE 77
                       ENVIRONMENT "WATTLE=$<TARGET_FILE:wattle_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/formats")
endforeach()
