# The chain's logic, which the studies use too. Like kit, it must not link libcrypto.
file(GLOB sources CONFIGURE_DEPENDS chain/*.c)
add_library(wattle_app_chain STATIC ${sources})
target_link_libraries(wattle_app_chain PUBLIC wattle_app_kit)

# The database, which the node uses too.
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.31)
file(GLOB sources CONFIGURE_DEPENDS store/*.c)
add_library(wattle_app_store STATIC ${sources})
target_link_libraries(wattle_app_store PUBLIC wattle_app_chain PkgConfig::sqlite)

# CSV and the commands: all but main(), so that tests and fuzz targets can reach them.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS sheet/*.c commands/*.c)
add_library(wattle_ledger_parts STATIC ${sources})
target_include_directories(wattle_ledger_parts SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(wattle_ledger_parts PUBLIC wattle_app_store wattle_app_keys ${CSV_LIBRARY})

add_executable(wattle_ledger main.c)
set_target_properties(wattle_ledger PROPERTIES OUTPUT_NAME wattle-ledger)
target_link_libraries(wattle_ledger PRIVATE wattle_ledger_parts)
