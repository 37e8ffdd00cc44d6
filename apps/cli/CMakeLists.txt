find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(wattle_cli ${sources})
set_target_properties(wattle_cli PROPERTIES OUTPUT_NAME wattle)
target_link_libraries(wattle_cli PRIVATE wattle_app_common OpenSSL::Crypto PkgConfig::jansson)
