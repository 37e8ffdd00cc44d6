# What `cmake --install` and `cpack` put in place. All of it may be moved to another prefix.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries wattle_wattle wattle_static)
if(TARGET wattle_shared)
  list(APPEND libraries wattle_shared)
endif()
install(TARGETS ${libraries} EXPORT wattle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ TYPE INCLUDE)

# Every release keeps the interface of the earlier ones.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wattle)
install(EXPORT wattle NAMESPACE wattle:: FILE wattle-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(wattle-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wattle-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(JOIN " " private_libraries ${system_libraries} ${drop_unused})
configure_file(wattle.pc.in wattle.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wattle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)

# Each small verifier as one C file and one header: docs/bootloaders.md.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(family IN ITEMS lms xmss slhdsa mldsa falcon)
    install(CODE "
      execute_process(COMMAND \"${CMAKE_COMMAND}\" -E env \"CC=${CMAKE_C_COMPILER}\" \"${Python3_EXECUTABLE}\" -B
                      \"${PROJECT_SOURCE_DIR}/scripts/amalgamate\" ${family} \"${CMAKE_CURRENT_BINARY_DIR}/verifiers\"
                      OUTPUT_QUIET RESULT_VARIABLE failed)
      if(failed)
        message(FATAL_ERROR \"could not write the ${family} verifier\")
      endif()")
  endforeach()
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/verifiers DESTINATION ${CMAKE_INSTALL_DATADIR}/wattle)
else()
  install(CODE [[message(WARNING "No single-file verifiers: they need Python 3.10")]])
endif()
if(NOT WATTLE_PROGRAMS)
  return()
endif()

# Every program that is built beside `wattle`, which looks for the others in its own folder.
function(install_programs folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      get_target_property(place ${target} RUNTIME_OUTPUT_DIRECTORY)
      if(place STREQUAL PROJECT_BINARY_DIR)
        install(TARGETS ${target})
        add_dependencies(programs ${target})
      endif()
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    install_programs(${inner})
  endforeach()
endfunction()
install_programs(${PROJECT_SOURCE_DIR}/apps)

install(FILES wattle.bash RENAME wattle
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES wattle.zsh RENAME _wattle DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

find_program(WATTLE_SCDOC scdoc)
if(WATTLE_SCDOC AND NOT CMAKE_CROSSCOMPILING)
  # Written from the programs' own help, which then is the one place to change.
  install(CODE "
    execute_process(COMMAND bash \"${CMAKE_CURRENT_SOURCE_DIR}/manual.sh\" \"$<TARGET_FILE:wattle_cli>\"
                    \"${WATTLE_SCDOC}\" \"${CMAKE_CURRENT_BINARY_DIR}/man\" RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR \"could not write the man pages\")
    endif()")
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man/ TYPE MAN)
else()
  install(CODE [[message(WARNING "No man pages: they need scdoc, and programs that run here")]])
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Wattle authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "post-quantum signatures and key exchange")
set(CPACK_PACKAGE_DESCRIPTION "A C library and command line for ML-KEM, ML-DSA, SLH-DSA, LMS, XMSS and Falcon.
Wattle is neither independently audited nor FIPS-validated.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_STRIP_FILES ON)
set(CPACK_WATTLE_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)
include(CPack)
