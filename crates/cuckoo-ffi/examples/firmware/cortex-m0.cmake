# A toolchain file for CMake. The library takes its Rust target from the flags.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mthumb -mcpu=cortex-m0")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
