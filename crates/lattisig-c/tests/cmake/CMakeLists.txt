# A user's project, which takes the library from its source with -DFROM_SOURCE=ON, and otherwise as installed.

cmake_minimum_required(VERSION 3.16)
project(hello LANGUAGES C)

if(FROM_SOURCE)
    add_subdirectory(../.. lattisig)
else()
    find_package(lattisig ${VERSION} EXACT REQUIRED)
endif()

add_executable(hello ../../../../examples/c/hello.c)
target_link_libraries(hello PRIVATE lattisig::lattisig)
