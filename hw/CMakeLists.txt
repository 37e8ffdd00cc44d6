# The engine's driver, its firmware and their simulation. `./dev hw` builds and runs them.
add_library(wattle_engine_driver STATIC EXCLUDE_FROM_ALL driver/engine.c)
target_compile_options(wattle_engine_driver PRIVATE -ffreestanding)

add_library(wattle_feeder STATIC EXCLUDE_FROM_ALL firmware/feeder.c)
target_link_libraries(wattle_feeder PUBLIC wattle_engine_driver wattle::static PRIVATE wattle_internal)

if(TARGET unit_tests OR CMAKE_SYSTEM_PROCESSOR STREQUAL riscv32)
  add_subdirectory(sim EXCLUDE_FROM_ALL)
endif()
