# One program for each OpenSSL that the provider is built for. The system's goes beside `wattle`.
include(GNUInstallDirs)
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ossl-modules)
set(module wattle${CMAKE_SHARED_MODULE_SUFFIX})

get_property(names GLOBAL PROPERTY WATTLE_PROVIDERS)
foreach(name IN LISTS names)
  add_executable(handshake_${name} ${sources})
  target_link_libraries(handshake_${name} PRIVATE wattle_app_kit openssl_${name})
  add_dependencies(handshake_${name} provider_${name})
  wattle_lint_once(handshake_${name} ${name})
  set_target_properties(handshake_${name} PROPERTIES OUTPUT_NAME wattle-handshake)
  if(name STREQUAL system)
    set(places "\"provider/system/${module}\",\"${installed}/${module}\"")
  else()
    set(places "\"${module}\"")
    set_target_properties(handshake_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/provider/${name})
  endif()
  target_compile_definitions(handshake_${name} PRIVATE MODULE_PLACES=${places})
endforeach()

add_dependencies(programs handshake_system)
