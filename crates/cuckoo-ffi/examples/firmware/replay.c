/* A replay cache on a Cortex-M0: the last 1,300 packets in a buffer of 4 KB, with a deadline. */

#include "board.h"
#include "cuckoo.h"

/* From `cuckoo plan --window --capacity 1300 --kick-limit 16`. */
#define LAST 1300
#define KICKS 16
#define BUCKETS 488

/* The seed is a stand-in. Real firmware takes it from its random number generator at boot. */
static const cuckoo_params params = {
    .buckets = BUCKETS, .bits = 16, .hasher = CUCKOO_MURMUR3, .seed = {0xed, 0x5e}};

static uint8_t buffer[CUCKOO_BUFFER_SIZE(BUCKETS, 16)];
static cuckoo_window seen;

/* Call this once the packet is authenticated, or forged ones could push real ones out. A packet
 * that cannot be recorded is dropped, as it could be replayed. */
static int is_fresh(uint32_t nonce)
{
    return cuckoo_window_insert_if_absent(&seen, &nonce, sizeof nonce) == 1;
}

int main(void)
{
    CHECK(cuckoo_window_init(&seen, buffer, sizeof buffer, &params, LAST) == CUCKOO_OK);
    CHECK(cuckoo_window_set_kick_limit(&seen, KICKS) == CUCKOO_OK);

    /* Each packet is replayed, at once and at the far end of the window. */
    static uint16_t accepted[LAST];
    size_t next = 0, dropped = 0;
    for (uint16_t nonce = 1; nonce <= 50000; nonce++) {
        CHECK(accepted[next] == 0 || !is_fresh(accepted[next]));
        if (is_fresh(nonce)) {
            accepted[next] = nonce;
            next = next + 1 == LAST ? 0 : next + 1;
        } else {
            dropped++;
        }
        CHECK(!is_fresh(nonce));
    }
    CHECK(dropped <= 50);

    print("replay: none got through, and ");
    print_number(dropped);
    print(" of 50000 new packets were dropped\n");
    return 0;
}
