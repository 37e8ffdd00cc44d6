file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_ledger STATIC ${sources})
target_link_libraries(wattle_app_ledger PUBLIC wattle_app_bench wattle_app_chain)
