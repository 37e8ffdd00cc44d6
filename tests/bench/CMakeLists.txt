if(NOT WATTLE_PROGRAMS)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS rounds samples)
  add_executable(test_bench_${name} ${name}.c)
  target_link_libraries(test_bench_${name} PRIVATE test_support wattle_app_bench)
  add_test(NAME bench.${name} COMMAND test_bench_${name})
  set_tests_properties(bench.${name} PROPERTIES LABELS bench)
endforeach()

foreach(name IN ITEMS mock_peer mock_awslc)
  add_library(${name} MODULE ${name}.c)
  target_link_libraries(${name} PRIVATE wattle::static)
endforeach()

foreach(name IN ITEMS output stateful peers openssl)
  add_test(NAME bench.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(bench.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS bench ENVIRONMENT
    "WATTLE_BENCH=$<TARGET_FILE:wattle_bench>;MOCK_PEER=$<TARGET_FILE:mock_peer>;MOCK_AWSLC=$<TARGET_FILE:mock_awslc>")
endforeach()
