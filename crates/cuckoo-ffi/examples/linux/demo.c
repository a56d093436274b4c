/* Fills a filter until it is FULL, verifies the rollback, and removes the keys. */

#define pr_fmt(format) KBUILD_MODNAME ": " format

#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "cuckoo.h"

#define BUCKETS 4096
#define BITS 16
#define SIZE CUCKOO_BUFFER_SIZE(BUCKETS, BITS)

static cuckoo_filter filter;

/* Returns what went wrong, or NULL. */
static const char *exercise(u8 *buffer, u8 *before)
{
	/* Keys from a network may be hostile, so the hash is keyed with a secret. */
	cuckoo_params params = { .buckets = BUCKETS, .bits = BITS, .hasher = CUCKOO_SIPHASH };
	u32 keys = 0, key;
	int status;

	get_random_bytes(params.seed, sizeof(params.seed));
	status = cuckoo_init(&filter, buffer, SIZE, &params);
	memzero_explicit(params.seed, sizeof(params.seed));
	if (status < 0)
		return cuckoo_strerror(status);

	do {
		memcpy(before, buffer, SIZE);
		status = cuckoo_insert(&filter, &keys, sizeof(keys));
	} while (status == CUCKOO_OK && ++keys);
	if (status != CUCKOO_FULL)
		return cuckoo_strerror(status);
	if (memcmp(before, buffer, SIZE) || cuckoo_len(&filter) != keys)
		return "the refused insert left a trace";
	pr_info("FULL at %u of %u slots, and no byte changed\n", keys, BUCKETS * 4);

	for (key = 0; key < keys; key++)
		if (cuckoo_contains(&filter, &key, sizeof(key)) != CUCKOO_MAYBE ||
		    cuckoo_remove(&filter, &key, sizeof(key)) != 1)
			return "a key was lost";
	if (memchr_inv(buffer + CUCKOO_HEADER_SIZE, 0, SIZE - CUCKOO_HEADER_SIZE))
		return "the emptied table is not all zeros";
	pr_info("every key found and removed\n");
	return NULL;
}

static int __init demo_init(void)
{
	u8 *buffers = kvmalloc_array(2, SIZE, GFP_KERNEL);
	const char *error;

	if (!buffers)
		return -ENOMEM;
	error = exercise(buffers, buffers + SIZE);
	kvfree_sensitive(buffers, 2 * SIZE);
	if (error)
		pr_err("%s\n", error);
	return error ? -EINVAL : 0;
}

static void __exit demo_exit(void)
{
	pr_info("unloading\n");
}

module_init(demo_init);
module_exit(demo_exit);
MODULE_DESCRIPTION("A cuckoo filter in the kernel");
MODULE_LICENSE("Dual MIT/GPL");
