# What `./dev hw` last measured of the engine, as a string.
set(recorded ${PROJECT_SOURCE_DIR}/hw/recorded.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recorded})
file(READ ${recorded} hex HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
file(CONFIGURE OUTPUT engine_figures.c CONTENT "const unsigned char study_engine_figures[] = {${bytes}0};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(wattle_study ${sources} ${CMAKE_CURRENT_BINARY_DIR}/engine_figures.c)
target_link_libraries(wattle_study PRIVATE wattle_app_compare)
set_target_properties(wattle_study PROPERTIES OUTPUT_NAME wattle-study)
