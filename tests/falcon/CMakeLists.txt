# The models that the signing core is checked against use libm.
foreach(name distribution flaws sampler sampling_vectors trapdoor)
  target_link_libraries(test_falcon_${name} PRIVATE m)
endforeach()

# Under a sanitizer, more of the same samples would find nothing.
string(REGEX MATCH "fsanitize" sanitized "${CMAKE_C_FLAGS}")
foreach(name distribution sampler)
  target_compile_definitions(test_falcon_${name} PRIVATE INSTRUMENTED=$<BOOL:${sanitized}>)
endforeach()

# Frames have the sizes that users get only in an optimised build without instrumentation.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  foreach(name key_stack trapdoor_stack)
    add_executable(test_falcon_${name} ${name}.c)
    target_link_libraries(test_falcon_${name} PRIVATE test_support m)
    add_test(NAME falcon.${name} COMMAND test_falcon_${name})
  endforeach()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(test_falcon_working_memory working_memory.c)
  target_link_libraries(test_falcon_working_memory PRIVATE test_support)
  target_link_options(test_falcon_working_memory PRIVATE
                      LINKER:--wrap=wt_system_allocate,--wrap=wt_system_release)
  add_test(NAME falcon.working_memory COMMAND test_falcon_working_memory)
endif()
