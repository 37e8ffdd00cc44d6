# The programs, built from the public headers alone. A folder uses only those before it.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)

foreach(folder IN ITEMS kit age etcd keys keys/bound wattle ledger ledger/node measure)
  add_subdirectory(${folder})
endforeach()
add_dependencies(programs wattle_cli wattle_cluster wattle_ledger wattle_node wattle_measure)
