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
  find_package(Threads REQUIRED)
  foreach(name key_stack trapdoor_stack)
    add_executable(test_falcon_${name} ${name}.c)
    target_link_libraries(test_falcon_${name} PRIVATE test_support Threads::Threads m)
    add_test(NAME falcon.${name} COMMAND test_falcon_${name})
  endforeach()
endif()
