# The Python package, whole, in the folder wattle/ of this one's build. pip and the tests add it.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

# A wheel should need nothing else, so it takes in libcrypto wherever the system has an archive.
get_filename_component(libraries ${OPENSSL_CRYPTO_LIBRARY} DIRECTORY)
find_library(WATTLE_LIBCRYPTO_ARCHIVE libcrypto.a PATHS ${libraries} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.c ../encrypted/*.c ../hybrid/*.c)
add_library(python_objects OBJECT ${sources})
target_include_directories(python_objects PRIVATE ..)
target_include_directories(python_objects SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
target_compile_definitions(python_objects PRIVATE
                           HAS_OWN_LIBCRYPTO=$<BOOL:${WATTLE_LIBCRYPTO_ARCHIVE}>)
target_link_libraries(python_objects PUBLIC wattle::static Python3::Module ${CMAKE_DL_LIBS}
  $<IF:$<BOOL:${WATTLE_LIBCRYPTO_ARCHIVE}>,${WATTLE_LIBCRYPTO_ARCHIVE},OpenSSL::Crypto>)
set_target_properties(python_objects PROPERTIES C_VISIBILITY_PRESET hidden
                                                POSITION_INDEPENDENT_CODE ON)

file(GLOB package RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS wattle/*.py* wattle/*.typed)

# python_package(TARGET FOLDER [SOURCE...])
function(python_package target folder)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE python_objects)
  # The process may hold another libcrypto, or another Wattle, and neither must meet ours.
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_PyInit__core)
  else()
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder}/wattle)
  foreach(file IN LISTS package)
    configure_file(${file} ${folder}/${file} COPYONLY)
  endforeach()
endfunction()

python_package(python_module .)
if(SKBUILD)
  install(TARGETS python_module LIBRARY DESTINATION wattle)
else()
  # The benchmark's loops in C are linked in, so that both sides run the very same code.
  python_package(python_bench bench bench/calls.c)
  set_target_properties(python_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
