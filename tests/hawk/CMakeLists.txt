# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_hawk_digests PRIVATE OpenSSL::Crypto)
target_link_libraries(test_hawk_kernels PRIVATE m)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME hawk.gaussian COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/gaussian.py)
