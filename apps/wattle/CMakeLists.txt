file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "main\\.c$")
add_library(wattle_cli_parts STATIC ${sources})
target_link_libraries(wattle_cli_parts PUBLIC wattle_app_keys wattle_app_age)

add_executable(wattle_cli main.c)
target_link_libraries(wattle_cli PRIVATE wattle_cli_parts)
set_target_properties(wattle_cli PROPERTIES OUTPUT_NAME wattle)

# The same commands with etcd's client, which `wattle` runs for a bound key.
add_executable(wattle_cluster cluster_main.c)
target_link_libraries(wattle_cluster PRIVATE wattle_cli_parts wattle_cluster_parts)
set_target_properties(wattle_cluster PROPERTIES OUTPUT_NAME wattle-cluster)
