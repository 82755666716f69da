# A user's project, which takes the library from its source with -DFROM_SOURCE=ON, and otherwise as installed.

cmake_minimum_required(VERSION 3.16)
project(hello LANGUAGES C)

if(FROM_SOURCE)
    set(LATTISIG_FEATURES ml-dsa-65,sign)
    add_subdirectory(../.. lattisig)
    if(NOT LATTISIG_FEATURES STREQUAL "ml-dsa-65,sign")
        message(FATAL_ERROR "The library dropped this project's features")
    endif()
else()
    find_package(lattisig ${VERSION} EXACT REQUIRED)
endif()

add_executable(hello ../../../../examples/c/hello.c)
target_link_libraries(hello PRIVATE lattisig::lattisig)
