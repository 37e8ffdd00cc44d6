# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_hawk_digests PRIVATE OpenSSL::Crypto)
target_link_libraries(test_hawk_kernels PRIVATE m)
target_link_libraries(test_hawk_keys PRIVATE m)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME hawk.gaussian COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/gaussian.py)

# Frames have the sizes that users get only in an optimised build without instrumentation.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_executable(test_hawk_key_stack key_stack.c)
  target_link_libraries(test_hawk_key_stack PRIVATE test_support)
  add_test(NAME hawk.key_stack COMMAND test_hawk_key_stack)
endif()
