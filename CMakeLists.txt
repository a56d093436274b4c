# The C library, as the targets cuckoo::cuckoo and cuckoo::shared. docs/c.md is the guide.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(cuckoo VERSION ${version} LANGUAGES C
    DESCRIPTION "A cuckoo filter that never allocates, and never loses a key to a full table")

set(CUCKOO_FEATURES "" CACHE STRING "Features that leave code out, such as fp16,murmur3")
set(CUCKOO_RUST_TARGET "" CACHE STRING "Rust's name for the target. Empty: that of the C compiler")
option(CUCKOO_INSTALL "Install the header and the libraries" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/cargo.cmake)

set(include_directory "${PROJECT_SOURCE_DIR}/crates/cuckoo-ffi/include")

# Gives a library its header, and its name in the namespace.
function(cuckoo_publish target name)
    add_library(cuckoo::${name} ALIAS ${target})
    add_dependencies(${target} cuckoo_cargo)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target} INTERFACE
        "$<BUILD_INTERFACE:${include_directory}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    if(CUCKOO_INSTALL)
        install(TARGETS ${target} EXPORT cuckoo)
    else()
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL TRUE)
    endif()
endfunction()

# prelink.sh is for ELF, which these two do not use.
if(APPLE OR WIN32)
    include(cmake/unchanged.cmake)
else()
    include(cmake/prelinked.cmake)
endif()

if(CUCKOO_INSTALL)
    include(cmake/install.cmake)
endif()
