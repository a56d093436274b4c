/* A filter and a shared filter in static memory, on a Cortex-M0. */

#include "board.h"
#include "cuckoo.h"

#define BUCKETS 256
#define BITS 16
#define SIZE CUCKOO_BUFFER_SIZE(BUCKETS, BITS)

/* The seed is a stand-in. Real firmware takes it from its random number generator at boot. */
static const cuckoo_params params = {
    .buckets = BUCKETS, .bits = BITS, .hasher = CUCKOO_MURMUR3, .seed = {0xed, 0x5e}};

static uint8_t image[SIZE];

static int append(void *context, const void *chunk, size_t size)
{
    uint8_t **end = context;
    for (size_t i = 0; i < size; i++)
        *(*end)++ = ((const uint8_t *)chunk)[i];
    return 0;
}

/* Fills a filter, leaves its image in `image`, and returns the number of keys. */
static uint32_t fill_and_save(void)
{
    /* Any address will do, even on a core that faults on an unaligned load. */
    static uint32_t memory[SIZE / 4 + 1];
    uint8_t *buffer = (uint8_t *)memory + 1;
    static cuckoo_filter filter;
    CHECK(cuckoo_init(&filter, buffer, SIZE, &params) == CUCKOO_OK);

    uint32_t keys = 0;
    while (cuckoo_insert(&filter, &keys, sizeof keys) == CUCKOO_OK)
        keys++;
    CHECK(keys > BUCKETS * 4 * 95 / 100);

    uint8_t *end = image;
    CHECK(cuckoo_write_image(&filter, append, &end) == CUCKOO_OK);
    CHECK(cuckoo_insert(&filter, &keys, sizeof keys) == CUCKOO_FULL);
    CHECK(cuckoo_seal(&filter) == SIZE);
    for (size_t i = 0; i < SIZE; i++)
        CHECK(buffer[i] == image[i]);
    print("filter: FULL changed no byte\n");

    for (uint32_t key = 0; key < keys; key++)
        CHECK(cuckoo_remove(&filter, &key, sizeof key) == 1);
    CHECK(cuckoo_len(&filter) == 0);
    return keys;
}

static void answer_in_place(uint32_t keys)
{
    cuckoo_filter filter;
    CHECK(cuckoo_open_read_only(&filter, image, sizeof image) == CUCKOO_OK);
    for (uint32_t key = 0; key < keys; key++)
        CHECK(cuckoo_contains(&filter, &key, sizeof key) == CUCKOO_MAYBE);
    print("image: every key found in place\n");
}

/* An interrupt handler could call cuckoo_shared_contains at any moment of this. */
static void share(void)
{
    static uint32_t buffer[SIZE / 4];
    static cuckoo_shared shared;
    CHECK(cuckoo_shared_init(&shared, buffer, sizeof buffer, &params) == CUCKOO_OK);
    CHECK(cuckoo_shared_insert(&shared, "tulip", 5) == CUCKOO_OK);
    CHECK(cuckoo_shared_contains(&shared, "tulip", 5) == CUCKOO_MAYBE);
    CHECK(cuckoo_shared_remove(&shared, "tulip", 5) == 1);
    CHECK(cuckoo_shared_contains(&shared, "tulip", 5) == CUCKOO_NO);
    print("shared: a key came and went\n");
}

int main(void)
{
    answer_in_place(fill_and_save());
    share();
    return 0;
}
