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
include(cmake/object.cmake)

set(include_directory "${PROJECT_SOURCE_DIR}/crates/cuckoo-ffi/include")
set(object "${PROJECT_BINARY_DIR}/cuckoo.o")
cuckoo_add_object(cuckoo_object "${object}")

# Where an older compiler leaves some of Rust's runtime in, an older glibc has these apart.
set(system_libraries "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(system_libraries -lpthread -ldl)
endif()

function(cuckoo_add_library target name type)
    add_library(${target} ${type} "${object}")
    add_library(cuckoo::${name} ALIAS ${target})
    add_dependencies(${target} cuckoo_object)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME cuckoo EXPORT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE
        "$<BUILD_INTERFACE:${include_directory}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_link_libraries(${target} PRIVATE ${system_libraries})
    if(CUCKOO_INSTALL)
        install(TARGETS ${target} EXPORT cuckoo)
    else()
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL TRUE)
    endif()
endfunction()

cuckoo_add_library(cuckoo_static cuckoo STATIC)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries)
    cuckoo_add_library(cuckoo_shared shared SHARED)
    # Before 1.0, a minor release may change the size of a handle.
    set_target_properties(cuckoo_shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

if(CUCKOO_INSTALL)
    include(cmake/install.cmake)
endif()
