# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_haetae_digests PRIVATE OpenSSL::Crypto)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME haetae.tables COMMAND Python3::Interpreter -B
         ${PROJECT_SOURCE_DIR}/scripts/tables/haetae.py check ${PROJECT_SOURCE_DIR})

foreach(name response sampling secret)
  target_link_libraries(test_haetae_${name} PRIVATE m)
endforeach()
