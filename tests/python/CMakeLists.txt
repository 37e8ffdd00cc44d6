# One build of the module, from this build's library, under the oldest and the newest Python.
if(NOT TARGET wattle_cli)
  return()
endif()
add_subdirectory(../../integrations/python ${PROJECT_BINARY_DIR}/python)
# An interpreter cannot load a module that expects a sanitizer's runtime in the program.
if(CMAKE_C_FLAGS MATCHES -fsanitize)
  return()
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# python_test(NAME VARIABLE MODULE...): the variable may name another interpreter.
function(python_test name variable)
  add_test(NAME python.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli>
                   PYTHONPATH=${PROJECT_BINARY_DIR}/python
                   sh -c "exec \"\${${variable}:-$0}\" -B -X dev -m unittest \"$@\""
                   ${Python3_EXECUTABLE} ${ARGN})
  set_tests_properties(python.${name} PROPERTIES LABELS python)
endfunction()

set(everywhere test_calls test_guide test_stateful)
python_test(oldest WATTLE_PYTHON_OLDEST ${everywhere} test_files test_pyca)
python_test(newest WATTLE_PYTHON_NEWEST ${everywhere} test_schemes test_vectors)
python_test(stubs WATTLE_PYTHON_MYPY test_stubs)
