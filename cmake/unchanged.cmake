# The static library as cargo makes it, with Rust's runtime and what that needs of the system.

set(file_name "${CMAKE_STATIC_LIBRARY_PREFIX}cuckoo${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(library "${PROJECT_BINARY_DIR}/${file_name}")
cuckoo_run_cargo("${library}" "${CMAKE_COMMAND}" -E copy)

set(system_libraries "")
if(WIN32)
    set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
endif()

add_library(cuckoo_static INTERFACE)
target_link_libraries(cuckoo_static INTERFACE
    "$<BUILD_INTERFACE:${library}>"
    "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${file_name}>"
    ${system_libraries})
cuckoo_publish(cuckoo_static cuckoo)

if(CUCKOO_INSTALL)
    set_target_properties(cuckoo_cargo PROPERTIES EXCLUDE_FROM_ALL FALSE)
    install(FILES "${library}" TYPE LIB)
endif()
