# All but the two main files is a library, for other programs that measure. Its headers are "measure/bench/NAME.h".
# It must not link libcrypto, which could then stand in for parts of the one given to --against.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|peers_main|ticks_[a-z0-9]+)\\.c$")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND sources ticks_x86.c)
else()
  list(APPEND sources ticks_clock.c)
endif()
add_library(wattle_app_bench STATIC ${sources})
target_link_libraries(wattle_app_bench PUBLIC wattle_app_kit ${CMAKE_DL_LIBS} m)
set_source_files_properties(machine.c PROPERTIES COMPILE_DEFINITIONS
  "BENCH_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\";BENCH_BUILD=\"$<CONFIG>\"")

add_executable(wattle_bench main.c)
target_link_libraries(wattle_bench PRIVATE wattle_app_bench wattle_hybrid)
set_target_properties(wattle_bench PROPERTIES OUTPUT_NAME wattle-bench)

add_executable(wattle_bench_peers peers_main.c)
target_link_libraries(wattle_bench_peers PRIVATE wattle_app_bench)
set_target_properties(wattle_bench_peers PROPERTIES OUTPUT_NAME wattle-bench-peers)
add_dependencies(wattle_bench wattle_bench_peers)
