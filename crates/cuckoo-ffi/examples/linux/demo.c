/*
 * A list of banned addresses, as a firewall would keep it. Writers on two CPUs take turns under a
 * spinlock, and readers in softirq context take no lock at all.
 *
 * To test that, the writers keep the filter full, so that stored keys are forever being kicked
 * about. The module fails to load if a reader misses one.
 */

#define pr_fmt(format) KBUILD_MODNAME ": " format

#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/timer.h>
#include <linux/workqueue.h>

#include "cuckoo.h"

#define BUCKETS 256
#define BITS 16

static u32 table[CUCKOO_BUFFER_SIZE(BUCKETS, BITS) / sizeof(u32)];
static cuckoo_shared banned;
/* Readers never take it, so writers can leave softirqs on. */
static DEFINE_SPINLOCK(writer_lock);

static int create_list(void)
{
	cuckoo_params params = { .buckets = BUCKETS, .bits = BITS, .hasher = CUCKOO_SIPHASH };
	/* Strangers choose the keys, so the hash is keyed with a secret. */
	int status = get_random_bytes_wait(params.seed, sizeof(params.seed));

	if (status)
		return status;
	status = cuckoo_shared_init(&banned, table, sizeof(table), &params);
	memzero_explicit(params.seed, sizeof(params.seed));
	if (status < 0)
		pr_err("%s\n", cuckoo_strerror(status));
	return status < 0 ? -EINVAL : 0;
}

static int ban(u32 address)
{
	int status;

	spin_lock(&writer_lock);
	status = cuckoo_shared_insert(&banned, &address, sizeof(address));
	spin_unlock(&writer_lock);
	return status;
}

/* Only for an address that was banned: removing any other could take a lookalike. */
static bool unban(u32 address)
{
	int status;

	spin_lock(&writer_lock);
	status = cuckoo_shared_remove(&banned, &address, sizeof(address));
	spin_unlock(&writer_lock);
	return status == 1;
}

static bool is_banned(u32 address)
{
	return cuckoo_shared_contains(&banned, &address, sizeof(address)) == CUCKOO_MAYBE;
}

/* The rest is the test. */

/* The addresses below this stay banned throughout. They take three slots in four. */
#define PERMANENT (BUCKETS * 3)
/* Each CPU's reader checks them all so many times while a write is under way. */
#define ROUNDS 200

static struct worker {
	struct work_struct writer;
	struct timer_list reader;
	/* The writer's own bans, from the oldest up to the next. */
	u32 oldest, next;
	unsigned int refused, rounds;
} workers[2];

static unsigned int worker_count;
static atomic_t finished_readers, faults;

static void expect(bool is_true, const char *fault)
{
	if (!is_true && atomic_inc_return(&faults) == 1)
		pr_err("%s\n", fault);
}

/* A timer runs in softirq context: on top of its own CPU's writer, and beside the other's. */
static void read_all(struct timer_list *timer)
{
	struct worker *self = container_of(timer, struct worker, reader);
	u32 address;

	if (spin_is_locked(&writer_lock) && ++self->rounds == ROUNDS)
		atomic_inc(&finished_readers);
	for (address = 0; address < PERMANENT; address++)
		expect(is_banned(address), "a reader missed a stored key");
	/* Readers that always ran together would never meet a running writer. */
	mod_timer(timer, jiffies + 1 + (self - workers));
}

static void keep_full(struct work_struct *work)
{
	struct worker *self = container_of(work, struct worker, writer);

	mod_timer(&self->reader, jiffies);
	while (atomic_read(&finished_readers) < worker_count && !atomic_read(&faults)) {
		int status = ban(self->next);

		if (status == CUCKOO_OK) {
			expect(is_banned(self->next++), "a new key was missed");
		} else {
			expect(status == CUCKOO_FULL, cuckoo_strerror(status));
			self->refused++;
			if (self->oldest != self->next)
				expect(unban(self->oldest++), "a key was lost");
		}
		cond_resched();
	}
	timer_delete_sync(&self->reader);
	while (self->oldest != self->next)
		expect(unban(self->oldest++), "a key was lost");
}

static void run_workers(void)
{
	unsigned int i;

	cpus_read_lock();
	worker_count = min_t(unsigned int, num_online_cpus(), ARRAY_SIZE(workers));
	for (i = 0; i < worker_count; i++) {
		workers[i].oldest = workers[i].next = (i + 1) << 30;
		timer_setup(&workers[i].reader, read_all, TIMER_PINNED);
		INIT_WORK(&workers[i].writer, keep_full);
		queue_work_on(cpumask_nth(i, cpu_online_mask), system_long_wq, &workers[i].writer);
	}
	for (i = 0; i < worker_count; i++) {
		flush_work(&workers[i].writer);
		pr_info("worker %u: %u bans stored, %u refused, %u lookups during writes\n", i,
			workers[i].next - ((i + 1) << 30), workers[i].refused,
			workers[i].rounds * PERMANENT);
		expect(workers[i].refused, "the filter was never full");
	}
	cpus_read_unlock();
}

static int __init demo_init(void)
{
	static u32 addresses[PERMANENT] __initdata;
	static cuckoo_key keys[PERMANENT] __initdata;
	int status = create_list();
	u32 i;

	if (status)
		return status;
	for (i = 0; i < PERMANENT; i++) {
		addresses[i] = i;
		keys[i] = (cuckoo_key){ &addresses[i], sizeof(u32) };
		expect(ban(i) == CUCKOO_OK, "a permanent ban was refused");
	}
	run_workers();
	expect(cuckoo_shared_contains_many(&banned, keys, PERMANENT, NULL) == PERMANENT &&
		       cuckoo_shared_len(&banned) == PERMANENT,
	       "the filter does not hold just the permanent bans");
	if (atomic_read(&faults))
		return -EINVAL;
	pr_info("no stored key was missed\n");
	return 0;
}

static void __exit demo_exit(void)
{
	pr_info("unloading\n");
}

module_init(demo_init);
module_exit(demo_exit);
MODULE_DESCRIPTION("A cuckoo filter in the kernel");
MODULE_LICENSE("Dual MIT/GPL");
