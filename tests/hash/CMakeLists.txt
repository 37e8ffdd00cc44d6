# libcrypto gives the independent digests and key streams.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_hash_aes PRIVATE OpenSSL::Crypto)
target_link_libraries(test_hash_digests PRIVATE OpenSSL::Crypto)
