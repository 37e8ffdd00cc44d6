add_library(ntru_model STATIC model.c)
target_link_libraries(ntru_model PUBLIC test_support m)
foreach(program test_ntru_kernels test_ntru_solve test_ntru_falcon_keys long_ntru_refusals)
  if(TARGET ${program})
    target_link_libraries(${program} PRIVATE ntru_model)
  endif()
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME ntru.tables COMMAND Python3::Interpreter -B
         ${PROJECT_SOURCE_DIR}/scripts/tables/ntru.py check ${PROJECT_SOURCE_DIR})
