# Each test runs on every OpenSSL that the provider is built for.
get_property(names GLOBAL PROPERTY WATTLE_PROVIDERS)
if(NOT names)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(tools.cmake)

set(builds "")
foreach(name IN LISTS names)
  get_target_property(version provider_${name} OPENSSL_VERSION)
  get_target_property(program provider_${name} OPENSSL_PROGRAM)
  string(APPEND builds "${version},${program},${PROJECT_BINARY_DIR}/provider/${name}\n")

  add_executable(provider_calls_${name} calls.c)
  target_link_libraries(provider_calls_${name} PRIVATE test_scratch openssl_${name})
  add_dependencies(provider_calls_${name} provider_${name})
  wattle_lint_once(provider_calls_${name} ${name})
  add_executable(provider_load_${name} load.c)
  target_link_libraries(provider_load_${name} PRIVATE Threads::Threads openssl_${name})
  set_target_properties(provider_load_${name} PROPERTIES OUTPUT_NAME load
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/provider/${name})
  wattle_lint_once(provider_load_${name} ${name})
  add_test(NAME provider.calls.${version}.${name}
           COMMAND provider_calls_${name} $<TARGET_FILE:provider_${name}>)
endforeach()
# For programs.py, here and in the long tests.
file(WRITE ${PROJECT_BINARY_DIR}/provider/builds.txt "${builds}")

# A sanitized module loads only into a sanitized program, such as those above.
if(CMAKE_C_FLAGS MATCHES -fsanitize=)
  return()
endif()
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_([^/]+)\\.py$" "provider.\\1" name ${script})
  add_test(NAME ${name}
           COMMAND ${CMAKE_COMMAND} -E env WATTLE=$<TARGET_FILE:wattle_cli> WATTLE_GO=${go_program}
                   WATTLE_SYSTEM_NGINX=${system_nginx}
                   ${Python3_EXECUTABLE} -B ${script})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^SKIPPED: ")
endforeach()
