if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(test_mldsa_digests PRIVATE MOST_ITERATIONS=100)
else()
  target_compile_definitions(test_mldsa_digests PRIVATE MOST_ITERATIONS=1000000)
endif()

# libcrypto gives the AES of NIST's test generator.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_mldsa_digests PRIVATE OpenSSL::Crypto)

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT WATTLE_LOW_MEMORY)
  add_executable(test_mldsa_memory memory.c)
  target_link_libraries(test_mldsa_memory PRIVATE test_support)
  target_link_options(test_mldsa_memory PRIVATE
    LINKER:--wrap=wt_system_allocate,--wrap=wt_system_release,--wrap=wt_mldsa_current)
  add_dependencies(unit_tests test_mldsa_memory)
  add_test(NAME mldsa.memory COMMAND test_mldsa_memory)
  set_tests_properties(mldsa.memory PROPERTIES LABELS unit)

  add_executable(test_mldsa_second_block second_block.c)
  target_link_libraries(test_mldsa_second_block PRIVATE test_support)
  target_link_options(test_mldsa_second_block PRIVATE LINKER:--wrap=wt_keccak_current)
  add_test(NAME mldsa.second_block COMMAND test_mldsa_second_block)
endif()
