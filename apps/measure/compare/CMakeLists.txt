pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(secp256k1 REQUIRED IMPORTED_TARGET libsecp256k1)
find_file(WATTLE_CHART_JS NAMES chart.min.js chart.umd.js PATHS /usr/share /usr/local/share
          PATH_SUFFIXES javascript/chart.js REQUIRED DOC "Chart.js 3 or 4, as one script")

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page_text.c
  COMMAND ${CMAKE_COMMAND} -DCHART_JS=${WATTLE_CHART_JS} -DOUTPUT=page_text.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${page_files} ${WATTLE_CHART_JS} VERBATIM)

# All but main.c is a library, so that the fuzz target can reach the reader.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(wattle_app_compare STATIC ${sources} page_text.c)
target_link_libraries(wattle_app_compare
  PUBLIC wattle_app_bench wattle_app_ledger
  PRIVATE PkgConfig::sodium PkgConfig::secp256k1 Threads::Threads m)
set_source_files_properties(baselines.c PROPERTIES COMPILE_DEFINITIONS
  "SODIUM_RELEASE=\"${sodium_VERSION}\";SECP256K1_RELEASE=\"${secp256k1_VERSION}\"")

add_executable(wattle_compare main.c)
target_link_libraries(wattle_compare PRIVATE wattle_app_compare wattle_hybrid)
set_target_properties(wattle_compare PROPERTIES OUTPUT_NAME wattle-compare)
