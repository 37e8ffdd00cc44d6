# The provider. A module serves one major version of OpenSSL, so it is built once for the OpenSSL
# that CMake finds, and once more for each prefix that is asked for.
set(WATTLE_PROVIDER_FOR "" CACHE STRING "More OpenSSL prefixes to build the provider for, as a list")

include(config.cmake)

# clang-tidy would read a file once for each OpenSSL that it is compiled for.
function(wattle_lint_once target name)
  if(NOT name STREQUAL system)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

# wattle_provider(NAME SSL_LIBRARY CRYPTO_LIBRARY INCLUDE_FOLDER PROGRAM) makes the targets
# provider_NAME, which leaves wattle.so and openssl.cnf in provider/NAME, and openssl_NAME, to link.
function(wattle_provider name ssl crypto headers program)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(folder ${PROJECT_BINARY_DIR}/provider/${name})
  file(STRINGS ${headers}/openssl/opensslv.h version REGEX "define OPENSSL_VERSION_STR ")
  string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version}")
  if(NOT version VERSION_GREATER_EQUAL 3.0)
    message(FATAL_ERROR "The provider needs OpenSSL 3.0 or later, which ${headers} does not have")
  endif()
  add_library(openssl_${name} INTERFACE)
  target_include_directories(openssl_${name} SYSTEM INTERFACE ${headers})
  target_link_libraries(openssl_${name} INTERFACE ${ssl} ${crypto})

  file(GLOB sources CONFIGURE_DEPENDS ${here}/*.c ${here}/../hybrid/*.c ${here}/../encrypted/*.c)
  add_library(provider_${name} MODULE ${sources})
  target_include_directories(provider_${name} PRIVATE ${here}/..)
  target_include_directories(provider_${name} SYSTEM PRIVATE ${headers})
  target_compile_definitions(provider_${name} PRIVATE _DEFAULT_SOURCE)
  target_link_libraries(provider_${name} PRIVATE wattle::static Threads::Threads ${crypto})
  if(NOT APPLE)
    # Only the entry point is exported. The library's handlers for fork() and for the end of a
    # thread may outlive the provider, so its code stays mapped.
    target_link_options(provider_${name} PRIVATE
                        LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete)
  endif()
  set_target_properties(provider_${name} PROPERTIES PREFIX "" OUTPUT_NAME wattle
                        C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${folder}
                        OPENSSL_VERSION ${version} OPENSSL_PROGRAM "${program}")
  set_property(GLOBAL APPEND PROPERTY WATTLE_PROVIDERS ${name})
  wattle_lint_once(provider_${name} ${name})
  wattle_provider_config(${folder} ${version} "${program}")
endfunction()

# Builds for the OpenSSL under `prefix`, once however often it is asked, and gives the build's name.
function(wattle_provider_for result prefix)
  get_filename_component(prefix "${prefix}" REALPATH)
  string(SHA256 name "${prefix}")
  string(SUBSTRING ${name} 0 8 name)
  set(${result} ${name} PARENT_SCOPE)
  if(TARGET provider_${name})
    return()
  endif()
  foreach(library IN ITEMS ssl crypto)
    find_library(WATTLE_${library}_${name} ${library} NO_DEFAULT_PATH PATHS "${prefix}"
                 PATH_SUFFIXES lib64 lib lib/${CMAKE_LIBRARY_ARCHITECTURE})
    mark_as_advanced(WATTLE_${library}_${name})
    if(NOT WATTLE_${library}_${name})
      message(FATAL_ERROR "There is no lib${library} under ${prefix}")
    endif()
  endforeach()
  wattle_provider(${name} ${WATTLE_ssl_${name}} ${WATTLE_crypto_${name}} "${prefix}/include"
                  "${prefix}/bin/openssl")
endfunction()

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto SSL)
find_package(Threads REQUIRED)
find_program(WATTLE_SYSTEM_OPENSSL openssl HINTS ${OPENSSL_INCLUDE_DIR}/../bin)
mark_as_advanced(WATTLE_SYSTEM_OPENSSL)
wattle_provider(system ${OPENSSL_SSL_LIBRARY} ${OPENSSL_CRYPTO_LIBRARY} ${OPENSSL_INCLUDE_DIR}
                "${WATTLE_SYSTEM_OPENSSL}")
add_dependencies(programs provider_system)

# The tests use those that ./dev has installed, or that the environment names.
set(prefixes ${WATTLE_PROVIDER_FOR})
if(WATTLE_TESTS)
  include(${PROJECT_SOURCE_DIR}/tests/provider/tools.cmake)
  list(APPEND prefixes ${recent_openssl_prefix} ${nginx_prefix})
endif()
foreach(prefix IN LISTS prefixes)
  # One that has been removed since must not stop the rest of the build.
  if(EXISTS "${prefix}/include/openssl/opensslv.h")
    wattle_provider_for(name "${prefix}")
  endif()
endforeach()

if(WATTLE_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS provider_system LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/ossl-modules)
  # OpenSSL wants the module's whole path, which is known only now. cpack stages under another.
  install(CODE "
    set(prefix \"\${CMAKE_INSTALL_PREFIX}\")
    if(CPACK_PACKAGING_INSTALL_PREFIX)
      set(prefix \"\${CPACK_PACKAGING_INSTALL_PREFIX}\")
    endif()
    get_filename_component(prefix \"\${prefix}\" ABSOLUTE)
    get_filename_component(module \"${CMAKE_INSTALL_LIBDIR}/ossl-modules/$<TARGET_FILE_NAME:provider_system>\"
                           ABSOLUTE BASE_DIR \"\${prefix}\")
    configure_file(\"${PROJECT_BINARY_DIR}/provider/system/openssl.cnf.in\"
                   \"${CMAKE_CURRENT_BINARY_DIR}/openssl.cnf\" @ONLY)")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/openssl.cnf DESTINATION ${CMAKE_INSTALL_DATADIR}/wattle)
endif()
