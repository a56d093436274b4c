# Has cargo build the library for the target of the C compiler.

# Sets `result` to Rust's name for the target of the C compiler, with the project's flags.
function(cuckoo_find_rust_target result)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
    get_directory_property(options COMPILE_OPTIONS)
    string(GENEX_STRIP "${options}" options)
    list(FILTER options INCLUDE REGEX "^-m")
    if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
        list(APPEND options "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND options "--sysroot=${CMAKE_SYSROOT}")
    endif()
    execute_process(
        COMMAND "${CMAKE_C_COMPILER}" ${flags} ${options}
            -E "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rust-target.c"
        WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
        OUTPUT_VARIABLE output)
    if(NOT output MATCHES "rust_target \"([^\"]+)\"")
        message(FATAL_ERROR
            "cuckoo knows no Rust target for ${CMAKE_C_COMPILER} with the flags "
            "'${CMAKE_C_FLAGS}'. Name the processor there, as with -mcpu, or set "
            "CUCKOO_RUST_TARGET to one of `rustc --print target-list`.")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# Adds the target cuckoo_cargo, which has cargo build its archive and then makes `output` of it, by
# the command in the other arguments. That gets the two paths as its last.
function(cuckoo_run_cargo output)
    find_program(CUCKOO_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

    set(target "${CUCKOO_RUST_TARGET}")
    if(NOT target AND (CMAKE_CROSSCOMPILING OR MINGW))
        cuckoo_find_rust_target(target)
    endif()
    set(target_option "")
    if(target)
        message(STATUS "cuckoo: Rust target ${target}")
        set(target_option "--target=${target}")
    endif()
    set(profile hosted)
    if(target MATCHES "-none")
        set(profile freestanding)
    endif()

    set(archive libcuckoo_ffi.a)
    if(MSVC)
        set(archive cuckoo_ffi.lib)
    endif()

    set(target_directory "${PROJECT_BINARY_DIR}/cargo")
    if(DEFINED ENV{CARGO_TARGET_DIR})
        get_filename_component(target_directory "$ENV{CARGO_TARGET_DIR}" ABSOLUTE
            BASE_DIR "${PROJECT_BINARY_DIR}")
    endif()
    list(JOIN CUCKOO_FEATURES "," features)

    # With these listed, a build that is up to date needs no cargo, as in `sudo make install`.
    set(crate "${PROJECT_SOURCE_DIR}/crates/cuckoo-ffi")
    set(sources "${PROJECT_SOURCE_DIR}/Cargo.toml" "${PROJECT_SOURCE_DIR}/Cargo.lock")
    foreach(part core capi ffi)
        set(directory "${PROJECT_SOURCE_DIR}/crates/cuckoo-${part}")
        file(GLOB_RECURSE files CONFIGURE_DEPENDS "${directory}/src/*.rs")
        list(APPEND sources "${directory}/Cargo.toml" ${files})
    endforeach()

    # Cargo runs outside the sources, so rustup picks the user's toolchain and not our pinned one.
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -E env --unset=CARGO_BUILD_TARGET
            "${CUCKOO_CARGO}" rustc --locked "--manifest-path=${crate}/Cargo.toml"
            --crate-type=staticlib --profile=${profile} "--features=${features}" ${target_option}
            "--target-dir=${target_directory}"
        COMMAND ${ARGN} "${target_directory}/${target}/${profile}/${archive}" "${output}"
        DEPENDS ${sources} "${crate}/prelink.sh"
        COMMENT "Building the cuckoo filter with cargo"
        USES_TERMINAL VERBATIM)
    add_custom_target(cuckoo_cargo DEPENDS "${output}")
endfunction()
