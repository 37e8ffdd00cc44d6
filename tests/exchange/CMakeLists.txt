# libcrypto gives the model's SHAKE256.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_exchange_model PRIVATE OpenSSL::Crypto)
