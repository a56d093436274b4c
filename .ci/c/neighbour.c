#include <stdbool.h>

#include "cuckoo.h"

bool neighbour_unwinds(void);

int main(void)
{
    return cuckoo_version() == CUCKOO_VERSION && neighbour_unwinds() ? 0 : 1;
}
