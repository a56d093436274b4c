/* Rust's runtime has a sqrt of its own, which sets no errno. */

#include <errno.h>
#include <math.h>

#include "cuckoo.h"

int main(void)
{
    volatile double negative = cuckoo_len(NULL);
    errno = 0;
    return isnan(sqrt(negative)) && errno == EDOM ? 0 : 1;
}
