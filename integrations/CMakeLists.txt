# What joins the library to libcrypto and to other programs, built on the public headers alone.
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)

# For the programs. Headers are included as "FOLDER/NAME.h".
foreach(folder IN ITEMS encrypted hybrid)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(wattle_${folder} STATIC ${sources})
  target_include_directories(wattle_${folder} PUBLIC .)
  target_link_libraries(wattle_${folder} PUBLIC wattle::static OpenSSL::Crypto Threads::Threads)
endforeach()
add_subdirectory(openssl)
