/* The little that the examples need of a board. Your SDK has its own. */

#include <stddef.h>

#define CHECK(condition) ((condition) ? (void)0 : (print("failed: " #condition "\n"), stop(1)))

void print(const char *text);
void print_number(size_t number);

/* Calls `action`, and returns how many bytes of stack it used. */
size_t stack_of(void (*action)(void));

/* Ends the emulator, with a failure unless `status` is 0. */
void stop(int status);

int main(void);
