add_subdirectory(bench)
add_subdirectory(ledger)
add_subdirectory(compare)
add_subdirectory(study)
add_subdirectory(handshake)

add_custom_target(wattle_measure)
add_dependencies(wattle_measure wattle_bench wattle_ledger_bench wattle_compare wattle_study)
