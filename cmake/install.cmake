# Installs the header, and the files by which CMake and pkg-config find the libraries.

include(CMakePackageConfigHelpers)

install(FILES "${include_directory}/cuckoo.h" TYPE INCLUDE)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/cuckoo")
install(EXPORT cuckoo NAMESPACE cuckoo:: FILE cuckooConfig.cmake DESTINATION "${package_directory}")
write_basic_package_version_file(cuckooConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/cuckooConfigVersion.cmake" DESTINATION "${package_directory}")

# Paths start at the file itself, so they hold after `cmake --install --prefix` or a move.
file(RELATIVE_PATH includes_from_libraries
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/cuckoo.pc.in cuckoo.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cuckoo.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
