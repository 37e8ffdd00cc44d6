# libcrypto gives the independent digests.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_hash_digests PRIVATE OpenSSL::Crypto)
