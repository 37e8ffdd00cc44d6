# Not a ctest test: it means something only under the tool that the build was marked for.
file(GLOB cases CONFIGURE_DEPENDS *.c)
add_executable(taint ${cases} ../support/memory_store.c)
target_include_directories(taint PRIVATE ..)
target_link_libraries(taint PRIVATE wattle::static wattle_internal)
target_compile_definitions(taint PRIVATE _DEFAULT_SOURCE)
set_target_properties(taint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
