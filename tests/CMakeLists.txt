find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The tests themselves gain little from a release's -O3, or from guiding a fuzzer, and both are slow
# to compile.
add_compile_options($<$<CONFIG:Release>:-O2> $<$<BOOL:${WATTLE_FUZZ}>:-fno-sanitize=fuzzer-no-link>)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC _DEFAULT_SOURCE
                           PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC wattle::static wattle_internal PkgConfig::cmocka
                      Threads::Threads)

# Each FOLDER/test_NAME.c is a cmocka program, and the test FOLDER.NAME. A folder that needs more
# has a CMakeLists.txt of its own.
file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
add_custom_target(unit_tests)
foreach(program IN LISTS programs)
  string(REGEX MATCH "([^/]+)/test_([^/]+)\\.c$" matched ${program})
  set(target test_${CMAKE_MATCH_1}_${CMAKE_MATCH_2})
  add_executable(${target} ${program})
  target_link_libraries(${target} PRIVATE test_support)
  add_dependencies(unit_tests ${target})
  add_test(NAME ${CMAKE_MATCH_1}.${CMAKE_MATCH_2} COMMAND ${target})
  set_tests_properties(${CMAKE_MATCH_1}.${CMAKE_MATCH_2} PROPERTIES SKIP_RETURN_CODE 77 LABELS unit)
endforeach()

# long/NAME.c is the program long_NAME, which only `./dev long` runs.
file(GLOB programs CONFIGURE_DEPENDS long/*.c)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  add_executable(long_${name} ${program})
  target_link_libraries(long_${name} PRIVATE test_support m ${CMAKE_DL_LIBS})
endforeach()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
# These are built for other targets, or outside the checkout.
list(FILTER folders EXCLUDE REGEX "/(boards|install|ports)/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
