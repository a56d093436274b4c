# Sets KERNEL_RUSTFLAGS to what the kernel in $(HEADERS) demands of code that it loads.

ifeq ($(wildcard $(HEADERS)/include/config/auto.conf),)
$(error $(HEADERS) has no configured kernel: install its headers, or set HEADERS)
endif
include $(HEADERS)/include/config/auto.conf

ifndef CONFIG_X86_64
$(error the kernel in $(HEADERS) is not for x86-64)
endif
ifneq ($(CONFIG_CFI)$(CONFIG_CFI_CLANG),)
$(error the kernel in $(HEADERS) checks the types of indirect calls (kCFI), which is not supported)
endif

# $(call either,NAME,FLAG,OLDER_FLAG): the flag if this rustc has an option of that name.
RUSTC_OPTIONS := $(shell rustc -Chelp && RUSTC_BOOTSTRAP=1 rustc -Zhelp)
either = $(if $(filter $(1)=val,$(RUSTC_OPTIONS)),$(2),$(3))

# The module loader has no global offset table, and the kernel aligns its stack to only 8 bytes.
KERNEL_RUSTFLAGS := -Crelocation-model=static -Zplt=yes \
	-Zllvm-module-flag=override-stack-alignment:u32:8:override

# Kernels before 6.9 name the mitigations without that word.
mitigates = $(CONFIG_MITIGATION_$(1))$(CONFIG_$(1))

ifneq ($(call mitigates,RETPOLINE),)
KERNEL_RUSTFLAGS += -Zllvm-module-flag=indirect_branch_cs_prefix:u32:1:override \
	$(call either,retpoline,-Zretpoline-external-thunk, \
		-Ctarget-feature=+retpoline-external-thunk -Ctarget-feature=+retpoline-indirect-branches)
else ifneq ($(call mitigates,SLS),)
KERNEL_RUSTFLAGS += -Ctarget-feature=+harden-sls-ijmp
endif

ifneq ($(call mitigates,RETHUNK),)
KERNEL_RUSTFLAGS += -Zfunction-return=thunk-extern
else ifneq ($(call mitigates,SLS),)
KERNEL_RUSTFLAGS += -Ctarget-feature=+harden-sls-ret
endif

ifdef CONFIG_X86_KERNEL_IBT
KERNEL_RUSTFLAGS += -Zcf-protection=branch \
	$(call either,jump-tables,-Cjump-tables=no,-Zno-jump-tables)
endif

# The kernel writes code of its own before each function, to track the depth of calls.
ifdef CONFIG_CALL_PADDING
KERNEL_RUSTFLAGS += \
	-Zpatchable-function-entry=$(CONFIG_FUNCTION_PADDING_BYTES),$(CONFIG_FUNCTION_PADDING_BYTES)
endif

ifdef CONFIG_FRAME_POINTER
KERNEL_RUSTFLAGS += -Cforce-frame-pointers=yes
endif
