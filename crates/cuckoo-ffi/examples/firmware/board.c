#include "board.h"
#include "cuckoo.h"

static void semihost(uint32_t operation, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text)
{
    enum { SYS_WRITE0 = 0x04 };
    semihost(SYS_WRITE0, (uintptr_t)text);
}

void print_number(size_t number)
{
    if (number >= 10)
        print_number(number / 10);
    const char digit[] = {'0' + number % 10, 0};
    print(digit);
}

size_t stack_of(void (*action)(void))
{
    const uint32_t paint = 0xc5c5c5c5;
    volatile uint32_t *top, *word;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (word = top; word > top - 512;)
        *--word = paint;
    action();
    while (word < top && *word == paint)
        word++;
    return (top - word) * sizeof *word;
}

void stop(int status)
{
    enum { SYS_EXIT = 0x18, RUN_TIME_ERROR = 0x20023, APPLICATION_EXIT = 0x20026 };
    semihost(SYS_EXIT, status ? RUN_TIME_ERROR : APPLICATION_EXIT);
}

/* The M0 has no compare-and-swap, so the writer of a shared filter needs these two. */

uint32_t cuckoo_enter_critical(void)
{
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask) : : "memory");
    return mask;
}

void cuckoo_leave_critical(uint32_t mask)
{
    __asm__ volatile("msr primask, %0" : : "r"(mask) : "memory");
}

void reset(void)
{
#ifdef __ARM_FP
    /* Turns the floating-point unit on, if the core has one. */
    volatile uint32_t *coprocessor_access = (uint32_t *)0xe000ed88;
    *coprocessor_access |= 0xf << 20;
    __asm__ volatile("dsb\n isb" : : : "memory");
#endif
    extern char bss_start[], bss_end[];
    for (char *byte = bss_start; byte < bss_end; byte++)
        *byte = 0;
    stop(main());
}

static void fault(void)
{
    print("hard fault\n");
    stop(1);
}

__attribute__((section(".vectors"), used))
static void (*const vectors[])(void) = {reset, fault, fault};
