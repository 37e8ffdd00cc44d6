# Each test_NAME.py here and in ../interop runs the built program as a user would.
if(NOT TARGET wattle_cli)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(cli_faults MODULE faults.c)
target_compile_definitions(cli_faults PRIVATE _GNU_SOURCE)
target_link_libraries(cli_faults PRIVATE ${CMAKE_DL_LIBS})

foreach(label cli interop)
  file(GLOB scripts CONFIGURE_DEPENDS ../${label}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "${label}.\\1" name ${script})
    add_test(NAME ${name}
             COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli>
                     WATTLE_FAULTS=$<TARGET_FILE:cli_faults> PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}
                     ${Python3_EXECUTABLE} -B ${script})
    set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "^SKIPPED: ")
  endforeach()
endforeach()
