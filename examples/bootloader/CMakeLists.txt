# A bootloader and an image for it, on one of QEMU's machines. See docs/bootloaders.md.
set(WATTLE_BOOT_FAMILY lms CACHE STRING "The example's verifier: lms, xmss, slhdsa, mldsa or falcon")
set(WATTLE_BOOT_KEY "" CACHE FILEPATH "The example's key, from 'wattle key public --format c'")

if(WATTLE_BOARD STREQUAL mps2-an386)
  set(flash 0x0)
  set(ram 0x20000000)
  set(start start_cortex_m.c)
elseif(WATTLE_BOARD STREQUAL virt)
  set(flash 0x80000000)
  set(ram 0x80400000)
  set(start start_riscv.c)
else()
  message(FATAL_ERROR "WATTLE_BOARD: '${WATTLE_BOARD}' is neither mps2-an386 nor virt")
endif()
math(EXPR image "${flash} + 0x100000" OUTPUT_FORMAT HEXADECIMAL)
math(EXPR trailer "${flash} + 0x200000" OUTPUT_FORMAT HEXADECIMAL)

# With 32,000 bytes of RAM, and output through semihosting.
function(add_board_program name origin)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE wattle::static)
  target_link_options(${name} PRIVATE --oslib=semihost --crt0=semihost
    LINKER:--gc-sections,--defsym=__flash=${origin},--defsym=__flash_size=0x100000
    LINKER:--defsym=__ram=${ram},--defsym=__ram_size=32000
    LINKER:--defsym=board_image=${image},--defsym=board_image_trailer=${trailer})
endfunction()

add_board_program(firmware ${image} firmware.c)
add_custom_command(TARGET firmware POST_BUILD
                   COMMAND ${CMAKE_OBJCOPY} -O binary $<TARGET_FILE:firmware> firmware.bin)

if(WATTLE_BOOT_KEY)
  configure_file(${WATTLE_BOOT_KEY} public_key.h COPYONLY)
  add_board_program(bootloader ${flash} bootloader.c ${start})
  target_include_directories(bootloader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(bootloader PRIVATE BOOT_BEGIN=wattle_boot_begin_${WATTLE_BOOT_FAMILY})
endif()
if(WATTLE_TESTS)
  add_subdirectory(../../tests/boards boards)
endif()
