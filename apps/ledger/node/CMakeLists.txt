# All but main() is a library, so that the fuzz target can reach the formats.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(wattle_node_parts STATIC ${sources})
target_link_libraries(wattle_node_parts PUBLIC wattle_app_store wattle_app_etcd)

add_executable(wattle_node main.c)
set_target_properties(wattle_node PROPERTIES OUTPUT_NAME wattle-ledger-node)
target_link_libraries(wattle_node PRIVATE wattle_node_parts)
