pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.80)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_etcd STATIC ${sources})
target_link_libraries(wattle_app_etcd PUBLIC wattle_app_kit PkgConfig::curl OpenSSL::Crypto)
