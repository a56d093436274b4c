/* Only preprocessed, to learn Rust's name for the target of a cross compiler and its flags. */

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(__ARM_BIG_ENDIAN)
#  if defined(__ARM_ARCH_6M__)
     rust_target "thumbv6m-none-eabi"
#  elif defined(__ARM_ARCH_7M__)
     rust_target "thumbv7m-none-eabi"
#  elif defined(__ARM_ARCH_7EM__) && defined(__ARM_PCS_VFP)
     rust_target "thumbv7em-none-eabihf"
#  elif defined(__ARM_ARCH_7EM__)
     rust_target "thumbv7em-none-eabi"
#  elif defined(__ARM_ARCH_8M_BASE__)
     rust_target "thumbv8m.base-none-eabi"
#  elif defined(__ARM_PCS_VFP)
     rust_target "thumbv8m.main-none-eabihf"
#  else
     rust_target "thumbv8m.main-none-eabi"
#  endif

#elif defined(__riscv) && __riscv_xlen == 32 && !defined(__linux__) && !defined(__riscv_abi_rve)
#  if !defined(__riscv_mul) || !defined(__riscv_compressed)
#    if defined(__riscv_float_abi_soft)
       rust_target "riscv32i-unknown-none-elf"
#    endif
#  elif defined(__riscv_float_abi_single) && defined(__riscv_atomic)
     rust_target "riscv32imafc-unknown-none-elf"
#  elif defined(__riscv_float_abi_soft) && defined(__riscv_atomic)
     rust_target "riscv32imac-unknown-none-elf"
#  elif defined(__riscv_float_abi_soft)
     rust_target "riscv32imc-unknown-none-elf"
#  endif

#elif defined(__MINGW64__) && defined(__x86_64__)
   rust_target "x86_64-pc-windows-gnu"

#elif defined(__linux__) && !defined(__ANDROID__)
#  include <features.h>
#  if defined(__GLIBC__) && !defined(__UCLIBC__)
#    if defined(__x86_64__) && defined(__LP64__)
       rust_target "x86_64-unknown-linux-gnu"
#    elif defined(__i386__)
       rust_target "i686-unknown-linux-gnu"
#    elif defined(__AARCH64EL__)
       rust_target "aarch64-unknown-linux-gnu"
#    elif defined(__ARMEL__) && defined(__ARM_PCS_VFP) && __ARM_ARCH >= 7
       rust_target "armv7-unknown-linux-gnueabihf"
#    elif defined(__riscv) && __riscv_xlen == 64
       rust_target "riscv64gc-unknown-linux-gnu"
#    elif defined(__s390x__)
       rust_target "s390x-unknown-linux-gnu"
#    endif
#  endif
#endif
