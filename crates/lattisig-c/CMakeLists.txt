# Builds the library with cargo, and installs it. docs/integration.md says how to use this.

cmake_minimum_required(VERSION 3.16)
# A compiler for bare metal cannot link CMake's test program.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(lattisig LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A parent project may have set these as plain variables.
if(NOT DEFINED LATTISIG_TARGET)
    set(LATTISIG_TARGET "" CACHE STRING "Rust's name for the target, such as thumbv6m-none-eabi. Empty for this machine")
endif()
if(NOT DEFINED LATTISIG_FEATURES)
    set(LATTISIG_FEATURES default CACHE STRING "The cargo features, such as ml-dsa-65,own-keccak")
endif()
find_program(LATTISIG_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(CMAKE_CROSSCOMPILING AND NOT LATTISIG_TARGET)
    message(FATAL_ERROR "Set LATTISIG_TARGET to Rust's name for the target, such as thumbv6m-none-eabi")
endif()

execute_process(COMMAND "${LATTISIG_CARGO}" pkgid WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE package)
if(NOT package MATCHES "[#@](([0-9]+)\\.[0-9]+\\.[0-9]+)[^#@]*$")
    message(FATAL_ERROR "cargo did not run. Put it on the path, or set LATTISIG_CARGO")
endif()
set(version ${CMAKE_MATCH_1})
set(soname liblattisig_c.so.${CMAKE_MATCH_2})

set(profile release)
if(LATTISIG_TARGET MATCHES "-none(-|$)" AND NOT LATTISIG_TARGET MATCHES linux)
    set(profile firmware)
endif()
string(REPLACE ";" "," features "${LATTISIG_FEATURES}")
set(cargo "${LATTISIG_CARGO}" rustc --locked "--manifest-path=${PROJECT_SOURCE_DIR}/Cargo.toml" --target-dir=cargo
    --profile=${profile} --no-default-features "--features=${features}")
if(LATTISIG_TARGET)
    list(APPEND cargo --target=${LATTISIG_TARGET})
endif()
set(from_cargo cargo/${LATTISIG_TARGET}/${profile})

# Each case has the `commands` that leave a file at `made`, and the `name` that it gets.
set(name ${CMAKE_STATIC_LIBRARY_PREFIX}lattisig_c${CMAKE_STATIC_LIBRARY_SUFFIX})
set(system_libraries "")
set(links "")
if(profile STREQUAL "firmware")
    # Cargo's archive also defines memcpy and the compiler's helpers, which would displace the firmware's. So bind our
    # calls to them now, and hide them. Any one function draws in all of ours, since this profile makes one object.
    set(made private.a)
    set(partial_link ${CMAKE_LINKER} -r --undefined=lattisig_wipe)
    if(LATTISIG_TARGET MATCHES "^riscv32")
        # RISC-V toolchains usually default to 64 bits.
        list(APPEND partial_link -m elf32lriscv)
    endif()
    set(commands
        COMMAND ${cargo} --crate-type=staticlib
        COMMAND ${partial_link} ${from_cargo}/liblattisig_c.a -o lattisig.o
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=lattisig_* --remove-section=.llvmbc
            --remove-section=.llvmcmd lattisig.o
        COMMAND ${CMAKE_AR} rcsD ${made} lattisig.o)
elseif(NOT BUILD_SHARED_LIBS)
    set(made ${from_cargo}/${name})
    set(commands COMMAND ${cargo} --crate-type=staticlib)
    if(UNIX)
        list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl)
        set(system_libraries -pthread ${dl} -lm)
    endif()
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(name liblattisig_c.so.${version})
    set(made ${from_cargo}/liblattisig_c.so)
    set(commands COMMAND ${CMAKE_COMMAND} -E env LATTISIG_SONAME=${soname}
        ${cargo} --crate-type=cdylib -- "-Clinker=${CMAKE_C_COMPILER}")
    set(links "${PROJECT_BINARY_DIR}/${soname}" "${PROJECT_BINARY_DIR}/liblattisig_c.so")
    foreach(link IN LISTS links)
        file(CREATE_LINK ${name} "${link}" SYMBOLIC)
    endforeach()
else()
    message(FATAL_ERROR "CMake builds the shared library only for ELF. Turn BUILD_SHARED_LIBS off, or use cargo")
endif()

# Only cargo knows what is out of date, so it always runs. Programs are linked again only if the library changed.
add_custom_target(lattisig_cargo ALL ${commands} COMMAND ${CMAKE_COMMAND} -E copy_if_different ${made} ${name}
    BYPRODUCTS ${name} USES_TERMINAL VERBATIM)

add_library(lattisig INTERFACE)
add_library(lattisig::lattisig ALIAS lattisig)
add_dependencies(lattisig lattisig_cargo)
target_include_directories(lattisig INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set(installed "$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}")
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
    set(installed "${CMAKE_INSTALL_LIBDIR}")
endif()
target_link_libraries(lattisig INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/${name}>" "$<INSTALL_INTERFACE:${installed}/${name}>" ${system_libraries})

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " " system_libraries)
configure_file(lattisig.pc.in lattisig.pc @ONLY)
write_basic_package_version_file(lattisig-config-version.cmake VERSION ${version} COMPATIBILITY SameMajorVersion)

set(config "${CMAKE_INSTALL_LIBDIR}/cmake/lattisig")
install(FILES include/lattisig.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/${name}" ${links} TYPE LIB)
install(FILES "${PROJECT_BINARY_DIR}/lattisig.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/lattisig-config-version.cmake" DESTINATION "${config}")
install(TARGETS lattisig EXPORT lattisig INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT lattisig NAMESPACE lattisig:: FILE lattisig-config.cmake DESTINATION "${config}")
