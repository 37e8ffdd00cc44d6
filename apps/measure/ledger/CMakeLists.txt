file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(wattle_app_ledger STATIC ${sources})
target_link_libraries(wattle_app_ledger PUBLIC wattle_app_bench wattle_app_chain)

add_executable(wattle_ledger_bench main.c)
set_target_properties(wattle_ledger_bench PROPERTIES OUTPUT_NAME wattle-ledger-bench)
target_link_libraries(wattle_ledger_bench PRIVATE wattle_app_ledger)
