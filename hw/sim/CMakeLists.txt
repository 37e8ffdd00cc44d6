add_library(board_main OBJECT board.c)
target_link_libraries(board_main PUBLIC wattle_feeder)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL riscv32)
  # For QEMU's virt machine, with files through semihosting.
  add_executable(board $<TARGET_OBJECTS:board_main>)
  target_link_libraries(board PRIVATE wattle_feeder)
  target_link_options(board PRIVATE --oslib=semihost --crt0=semihost
    LINKER:--defsym=__flash=0x80000000,--defsym=__flash_size=0x200000
    LINKER:--defsym=__ram=0x80200000,--defsym=__ram_size=0x200000,--defsym=__stack_size=0x40000)
  return()
endif()

# These compile without Verilator, and each configuration links them to its own model.
set(programs run serve test_protocol test_rejections test_streams)
foreach(name IN ITEMS twin ${programs})
  add_library(sim_${name} OBJECT ${name}.c)
  target_link_libraries(sim_${name} PUBLIC test_support wattle_feeder)
endforeach()

set(WATTLE_ENGINES "" CACHE FILEPATH "A file like hw/configurations.txt: the engines to simulate")
if(NOT WATTLE_ENGINES)
  return()
endif()
enable_language(CXX)
find_package(verilator REQUIRED)
# The project's warnings are for its own code, not for what Verilator writes.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${WATTLE_ENGINES})
file(GLOB rtl CONFIGURE_DEPENDS ../rtl/*.v)
set_property(SOURCE model.cpp PROPERTY COMPILE_OPTIONS -O1)
file(STRINGS ${WATTLE_ENGINES} engines)
foreach(line IN LISTS engines)
  separate_arguments(parameters UNIX_COMMAND ${line})
  list(POP_FRONT parameters engine)
  list(TRANSFORM parameters PREPEND -G)
  add_library(model_${engine} STATIC model.cpp)
  verilate(model_${engine} SOURCES memories.vlt ${rtl} TOP_MODULE wattle_engine PREFIX Vengine
           VERILATOR_ARGS ${parameters} --x-assign unique --x-initial unique --unroll-count 4
           OPT_FAST -O1)
  # Dozens of small files run only at the start. As one, they read Verilator's headers once.
  set_target_properties(model_${engine} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  foreach(name IN LISTS programs)
    add_executable(${engine}_${name} $<TARGET_OBJECTS:sim_${name}> $<TARGET_OBJECTS:sim_twin>)
    target_link_libraries(${engine}_${name} PRIVATE model_${engine} test_support wattle_feeder)
  endforeach()
endforeach()
