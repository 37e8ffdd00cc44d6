find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)

# All but main() is a library, so that the fuzz targets can reach the readers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(wattle_cli_parts STATIC ${sources})
target_link_libraries(wattle_cli_parts PUBLIC wattle_app_common OpenSSL::Crypto PkgConfig::jansson)

add_executable(wattle_cli main.c)
set_target_properties(wattle_cli PROPERTIES OUTPUT_NAME wattle)
target_link_libraries(wattle_cli PRIVATE wattle_cli_parts)
