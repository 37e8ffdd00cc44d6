# Programs that measure the library on a board. examples/bootloader gives the functions and addresses.
foreach(family IN ITEMS lms xmss slhdsa mldsa falcon)
  add_library(verify_${family} OBJECT verify.c)
  target_link_libraries(verify_${family} PUBLIC wattle::static)
  target_compile_definitions(verify_${family} PRIVATE BOOT_BEGIN=wattle_boot_begin_${family})
  add_board_program(stack_${family} ${flash} verify_stack.c)
  # All that a verifier adds to a program that has nothing, not even memcpy.
  add_executable(alone_${family} $<TARGET_OBJECTS:verify_${family}>)
  target_link_libraries(alone_${family} PRIVATE wattle::static)
  target_link_libraries(stack_${family} PRIVATE verify_${family})
  target_link_options(alone_${family} PRIVATE -nostartfiles LINKER:--gc-sections,--entry=verify)
endforeach()

# Each has a registry of its own, as if all the other families were left out of the build.
foreach(family IN ITEMS mlkem mldsa)
  add_board_program(lean_${family} ${flash} lean.c ${PROJECT_SOURCE_DIR}/src/api/registry.c)
  target_link_libraries(lean_${family} PRIVATE wattle_internal)
  target_compile_definitions(lean_${family} PRIVATE "WT_FAMILIES=WT_FAMILY(${family})")
endforeach()
target_compile_definitions(lean_mlkem PRIVATE LARGEST_SET=1568+3168+1568)
target_compile_definitions(lean_mldsa PRIVATE LARGEST_SET=2592+4896+4627)
