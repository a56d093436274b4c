# The static and the shared library, from one prelinked object that defines only cuckoo_*.

find_program(CUCKOO_SH sh HINTS "$ENV{ProgramFiles}/Git/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# Many toolchain files for GCC put the compiler in CMAKE_LINKER.
set(linker "${CMAKE_LINKER}")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-prog-name=ld
        OUTPUT_VARIABLE linker OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

set(object "${PROJECT_BINARY_DIR}/cuckoo.o")
cuckoo_run_cargo("${object}"
    "${CMAKE_COMMAND}" -E env "LD=${linker}" "OBJCOPY=${CMAKE_OBJCOPY}" "READELF=${CMAKE_READELF}"
    "${CUCKOO_SH}" "${PROJECT_SOURCE_DIR}/crates/cuckoo-ffi/prelink.sh")

# Where an older compiler leaves some of Rust's runtime in, an older glibc has these apart.
set(system_libraries "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(system_libraries pthread dl)
endif()

function(cuckoo_add_library target name type)
    add_library(${target} ${type} "${object}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME cuckoo LINKER_LANGUAGE C)
    target_link_libraries(${target} PRIVATE ${system_libraries})
    cuckoo_publish(${target} ${name})
endfunction()

cuckoo_add_library(cuckoo_static cuckoo STATIC)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries)
    cuckoo_add_library(cuckoo_shared shared SHARED)
    # Before 1.0, a minor release may change the size of a handle.
    set_target_properties(cuckoo_shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
