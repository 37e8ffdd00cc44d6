# Keys that count their leaves in etcd: apart, so that other keys need no libcurl.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_cluster_parts STATIC ${sources})
target_link_libraries(wattle_cluster_parts PUBLIC wattle_app_etcd wattle_app_keys)
