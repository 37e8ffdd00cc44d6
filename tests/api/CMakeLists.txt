# Frames have the sizes that users get only in an optimised build without instrumentation.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  find_package(Threads REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS stack/*.c)
  add_executable(test_api_stack ${sources})
  target_link_libraries(test_api_stack PRIVATE test_support Threads::Threads)
  add_test(NAME api.stack COMMAND test_api_stack)
endif()
