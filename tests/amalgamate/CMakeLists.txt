# It builds with bare compiler commands, so a sanitizer's flags would not reach it.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  add_test(NAME amalgamate.verifiers
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_verifiers.py)
  set_tests_properties(amalgamate.verifiers PROPERTIES SKIP_REGULAR_EXPRESSION "^SKIPPED: ")
endif()
