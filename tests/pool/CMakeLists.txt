find_package(Threads REQUIRED)
target_link_libraries(test_pool_threads PRIVATE Threads::Threads)

# These use Linux's raw clone, its view of a process's mappings, and seccomp.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  foreach(name IN ITEMS forks online restores)
    add_executable(test_pool_${name} ${name}.c)
    target_link_libraries(test_pool_${name} PRIVATE test_support Threads::Threads)
    add_test(NAME pool.${name} COMMAND test_pool_${name})
    set_tests_properties(pool.${name} PROPERTIES LABELS pool)
  endforeach()
  target_link_options(test_pool_online PRIVATE
                      LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME pool.sizing COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/sizing.py)
set_tests_properties(pool.sizing PROPERTIES LABELS pool)
