# A project of its own, built against an installed udcompose: see docs/library.md.
cmake_minimum_required(VERSION 3.18)
project(compose LANGUAGES C)

find_package(udcompose 0.1 REQUIRED)

add_executable(compose compose.c)
target_link_libraries(compose PRIVATE udcompose::udcompose)

if(TARGET udcompose::static)
  add_executable(compose-static compose.c)
  target_link_libraries(compose-static PRIVATE udcompose::static)
endif()
