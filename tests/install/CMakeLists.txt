# A user's project, which `./dev ports install` builds outside the checkout.
cmake_minimum_required(VERSION 3.18)
project(user C CXX)

if(WATTLE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(wattle GIT_REPOSITORY ${WATTLE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(wattle)
else()
  find_package(wattle 0.1 REQUIRED)
endif()

add_executable(sign_c sign.c)
target_link_libraries(sign_c PRIVATE wattle::wattle)
add_executable(sign_cpp sign.cpp)
target_link_libraries(sign_cpp PRIVATE wattle::shared)
