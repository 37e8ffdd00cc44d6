# A file's ending names the instruction set that it is compiled for.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
set(shani_flags ${avx2_flags} -msha)

set(definitions "")
if(WATTLE_VECTOR AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  list(APPEND definitions WT_X86_KERNELS)
else()
  list(FILTER sources EXCLUDE REGEX "_(avx2|avx512|shani)\\.c$")
endif()
if(WATTLE_HOST)
  list(APPEND definitions WT_HOSTED)
  find_package(Threads REQUIRED)
else()
  list(FILTER sources EXCLUDE REGEX "/src/host/[^/]*$")
endif()
if(WATTLE_TAINT)
  string(TOUPPER ${WATTLE_TAINT} taint)
  list(APPEND definitions WT_TAINT_${taint})
endif()

foreach(source IN LISTS sources)
  if(source MATCHES "_(avx2|avx512|shani)\\.c$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${CMAKE_MATCH_1}_flags}")
  elseif(source MATCHES "/src/host/[^/]*$")
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
  endif()
endforeach()

# For the library itself and for tests that look inside it.
add_library(wattle_internal INTERFACE)
target_include_directories(wattle_internal INTERFACE . ../include)
target_compile_definitions(wattle_internal INTERFACE ${definitions})

add_library(wattle_objects OBJECT ${sources})
target_link_libraries(wattle_objects PRIVATE wattle_internal)
target_compile_options(wattle_objects PRIVATE -ffunction-sections -fdata-sections)
if(NOT WATTLE_HOST)
  target_compile_options(wattle_objects PRIVATE -ffreestanding -fno-stack-protector)
endif()
set_target_properties(wattle_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                                POSITION_INDEPENDENT_CODE ${WATTLE_HOST})

function(wattle_library name type)
  add_library(wattle_${name} ${type} $<TARGET_OBJECTS:wattle_objects>)
  add_library(wattle::${name} ALIAS wattle_${name})
  target_include_directories(wattle_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(wattle_${name} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  set_target_properties(wattle_${name} PROPERTIES OUTPUT_NAME wattle
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

wattle_library(static STATIC)
if(WATTLE_SHARED AND WATTLE_HOST)
  wattle_library(shared SHARED)
  set_target_properties(wattle_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
