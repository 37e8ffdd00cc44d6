# Each fuzz_NAME.c is a libFuzzer target. `fuzz_seeds DIR` writes their first inputs to DIR/NAME.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
  get_filename_component(target ${source} NAME_WE)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE wattle::static wattle_internal)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(fuzz_text PRIVATE wattle_cli_parts)

add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE wattle::static wattle_internal)
target_compile_definitions(fuzz_seeds PRIVATE _DEFAULT_SOURCE)
