# What all programs share. It must not link libcrypto, which could then stand in for parts of the
# one that the benchmark is given.
find_package(Iconv REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_kit STATIC ${sources})
target_include_directories(wattle_app_kit PUBLIC ..)
target_compile_definitions(wattle_app_kit PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(wattle_app_kit PUBLIC wattle::static PkgConfig::jansson Threads::Threads
                      PRIVATE Iconv::Iconv)
