find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.80)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

# The client, for any program. Its header is "cluster/etcd/client.h".
file(GLOB sources CONFIGURE_DEPENDS etcd/*.c)
add_library(wattle_app_etcd STATIC ${sources})
target_link_libraries(wattle_app_etcd PUBLIC wattle_app_common PkgConfig::curl PkgConfig::jansson
                      OpenSSL::Crypto)

# Bound keys: all but main(), so that the fuzz targets can reach the formats.
file(GLOB sources CONFIGURE_DEPENDS keys/*.c)
add_library(wattle_cluster_parts STATIC ${sources})
target_link_libraries(wattle_cluster_parts PUBLIC wattle_app_etcd wattle_cli_parts)

add_executable(wattle_cluster main.c)
set_target_properties(wattle_cluster PROPERTIES OUTPUT_NAME wattle-cluster)
target_link_libraries(wattle_cluster PRIVATE wattle_cluster_parts)
