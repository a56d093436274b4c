/* A list in a flash that is not mapped: it takes a patch, is checked, and answers. */

#include "board.h"
#include "cuckoo.h"

/* The Makefile makes these with `cuckoo build`, `cuckoo sync` and `cuckoo diff`. */
extern const uint8_t shipped[], patch[], patch_end[];
__asm__(".pushsection .rodata\n"
        "shipped: .incbin \"build/shipped.cuckoo\"\n"
        "patch: .incbin \"build/cards.patch\"\n"
        "patch_end:\n"
        ".popsection");

#define BLOCK 64
#define PACKET 20

/* A stand-in for the spare partition. The context of a read is the partition to read from. */
static uint8_t spare[2048];

static int read_flash(void *partition, size_t offset, void *into, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)into)[i] = ((const uint8_t *)partition)[offset + i];
    return 0;
}

static int write_spare(void *context, size_t offset, const void *bytes, size_t size)
{
    (void)context;
    if (offset + size > sizeof spare)
        return 1;
    for (size_t i = 0; i < size; i++)
        spare[offset + i] = ((const uint8_t *)bytes)[i];
    return 0;
}

static cuckoo_patcher patcher;
static uint8_t block[BLOCK];

static void take_patch(void)
{
    CHECK(cuckoo_patch_init(&patcher, block, sizeof block) == CUCKOO_OK);
    for (const uint8_t *packet = patch; packet < patch_end; packet += PACKET) {
        size_t size = patch_end - packet < PACKET ? patch_end - packet : PACKET;
        CHECK(cuckoo_patch_feed(&patcher, packet, size, read_flash, write_spare,
                                (void *)shipped) == CUCKOO_OK);
    }
    CHECK(cuckoo_patch_finish(&patcher) == CUCKOO_OK);
}

/* Reads back what was written. Other work can go on between any two blocks. */
static void verify_spare(void)
{
    cuckoo_verifier verifier;
    CHECK(cuckoo_verify_init(&verifier) == CUCKOO_OK);
    ptrdiff_t missing = 1;
    for (size_t offset = 0; missing > 0 && offset < sizeof spare; offset += BLOCK) {
        CHECK(read_flash(spare, offset, block, BLOCK) == 0);
        missing = cuckoo_verify_feed(&verifier, block, BLOCK);
    }
    CHECK(cuckoo_verify_finish(&verifier) > 0);
}

static void answer_from_spare(void)
{
    cuckoo_paged cards;
    CHECK(read_flash(spare, 0, block, CUCKOO_HEADER_SIZE) == 0);
    CHECK(cuckoo_paged_open_trusted(&cards, block, CUCKOO_HEADER_SIZE) == CUCKOO_OK);
    /* The first list had cards 0 to 499. */
    for (uint32_t card = 0; card < 505; card++)
        CHECK(cuckoo_paged_contains_u64(&cards, card, read_flash, spare) == (card >= 5));
}

int main(void)
{
    size_t ram = sizeof patcher + sizeof block + stack_of(take_patch);
    print("patch: applied in ");
    print_number(ram);
    print(" bytes of RAM\n");
    CHECK(ram <= 512);

    verify_spare();
    answer_from_spare();
    print("cards: the new list answers, two reads at a time\n");
    return 0;
}
