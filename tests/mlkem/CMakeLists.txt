# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_mlkem_digests PRIVATE OpenSSL::Crypto)
