/* Firmware that calls three routines of which Rust's runtime has its own. */

#include "cuckoo.h"

void *memcpy(void *to, const void *from, size_t size);
float sinf(float angle);

uint64_t start(cuckoo_filter *filter, void *image, uint64_t number)
{
    cuckoo_open(filter, memcpy(image, &number, number), number);
    return number / (uint64_t)sinf(number);
}
