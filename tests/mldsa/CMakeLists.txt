if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(test_mldsa_digests PRIVATE MOST_ITERATIONS=100)
else()
  target_compile_definitions(test_mldsa_digests PRIVATE MOST_ITERATIONS=1000000)
endif()

# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_mldsa_digests PRIVATE OpenSSL::Crypto)
