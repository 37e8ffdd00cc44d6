file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wattle_app_age STATIC ${sources})
target_link_libraries(wattle_app_age PUBLIC wattle_app_kit wattle_hybrid)
