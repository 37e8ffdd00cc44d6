find_package(Threads REQUIRED)

# The chain's logic and the study, for any program. Its headers are "ledger/NAME.h". Like the
# benchmark's library, it must not link libcrypto.
file(GLOB sources CONFIGURE_DEPENDS chain/*.c study/*.c)
add_library(wattle_app_ledger STATIC ${sources})
target_link_libraries(wattle_app_ledger PUBLIC wattle_app_bench Threads::Threads)
