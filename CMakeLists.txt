cmake_minimum_required(VERSION 3.18)

file(STRINGS include/wattle/version.h version_line REGEX "#define WATTLE_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(wattle VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(WATTLE_PROGRAMS "Build the wattle command (see docs/development.md for its libraries)" ${top_level})
option(WATTLE_TESTS "Build the tests and examples (needs cmocka)" OFF)
option(WATTLE_FUZZ "Build the fuzz targets (needs clang)" OFF)
option(WATTLE_SHARED "Build the shared library beside the static one" ON)
option(WATTLE_HOST "Include src/host: entropy, heap and files from an operating system" ON)
option(WATTLE_VECTOR "Include the vector back ends of the target processor" ON)
option(WATTLE_EMULATE_FLOAT "Do Falcon's floating point in integers on every processor" OFF)
option(WATTLE_WERROR "Treat warnings as errors" OFF)
set(WATTLE_LEAVE_OUT "" CACHE STRING "Families to leave out, as a list of folders of src/schemes")
set(WATTLE_TAINT "" CACHE STRING "Mark secrets for the taint check: valgrind or msan")

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wformat=2 -Wundef
                    -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual)
if(WATTLE_WERROR)
  add_compile_options(-Werror)
endif()

add_subdirectory(src)

# Unrolled hash kernels take minutes to compile with a sanitizer's full instrumentation.
set(WATTLE_HASH_KERNEL_FLAGS "" CACHE STRING "More compiler options for the hash kernels, as a list")
mark_as_advanced(WATTLE_HASH_KERNEL_FLAGS)
file(GLOB hash_kernels src/hash/kernels/*.c src/merkle/kernels/*.c)
set_property(SOURCE ${hash_kernels} TARGET_DIRECTORY wattle_objects
             APPEND PROPERTY COMPILE_OPTIONS ${WATTLE_HASH_KERNEL_FLAGS})

if(WATTLE_PROGRAMS)
  # All that a user gets, without the tests.
  add_custom_target(programs)
  add_dependencies(programs wattle_static)
  if(TARGET wattle_shared)
    add_dependencies(programs wattle_shared)
  endif()
  add_subdirectory(apps)
endif()
if(WATTLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
add_subdirectory(hw)
if(WATTLE_FUZZ)
  add_subdirectory(fuzz)
endif()
