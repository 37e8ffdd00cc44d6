# What the programs share. Its headers are included as "common/NAME.h".
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_common STATIC ${sources})
target_include_directories(wattle_app_common PUBLIC ..)
target_compile_definitions(wattle_app_common PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(wattle_app_common PUBLIC wattle::static)
