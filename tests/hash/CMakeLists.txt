# libcrypto gives the independent digests and key streams.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(test_hash_aes PRIVATE OpenSSL::Crypto)
target_link_libraries(test_hash_digests PRIVATE OpenSSL::Crypto)

# The sanitized library's rounds lack the check for pointer overflow (scripts/rounds.ignorelist). So
# some tests run again on kernels that have it, which the linker takes in place of the library's.
if(WATTLE_HASH_KERNEL_FLAGS MATCHES "ignorelist")
  get_target_property(kernels wattle_objects SOURCES)
  list(FILTER kernels INCLUDE REGEX "^(hash|merkle)/kernels/")
  list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/src/)
  foreach(kernel IN LISTS kernels)
    get_source_file_property(flags ${kernel} TARGET_DIRECTORY wattle_objects COMPILE_OPTIONS)
    set_property(SOURCE ${kernel} PROPERTY COMPILE_OPTIONS ${flags} -O1 -DWT_ONE_COPY
                 -fno-sanitize=all -fsanitize=pointer-overflow -fno-sanitize-ignorelist)
  endforeach()
  add_library(checked_kernels OBJECT ${kernels})
  target_link_libraries(checked_kernels PRIVATE wattle_internal)
  foreach(test IN ITEMS hash/digests hash/lanes merkle/parts)
    string(REPLACE / /test_ source ${test})
    string(REPLACE / _ name ${test})
    add_executable(pointers_${name} ../${source}.c)
    target_link_libraries(pointers_${name} PRIVATE checked_kernels test_support OpenSSL::Crypto)
    add_test(NAME pointers.${name} COMMAND pointers_${name})
  endforeach()
endif()
