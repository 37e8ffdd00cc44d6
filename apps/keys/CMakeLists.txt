file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_keys STATIC ${sources})
target_link_libraries(wattle_app_keys PUBLIC wattle_app_kit OpenSSL::Crypto)
