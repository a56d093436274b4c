/* Loaded before the C library, this makes the FAIL_AT'th call of the kind FAIL go wrong:
 * "memory" fails that allocation and all later ones, "disk" fails a sync or a rename, and "kill"
 * kills the process there. It creates the file `failed` when it strikes. */

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static atomic_long calls;

static int strikes(const char *kind, int for_good) {
    const char *wanted = getenv("FAIL");
    if (!wanted || strcmp(wanted, kind) != 0) return 0;
    long call = ++calls, at = atol(getenv("FAIL_AT"));
    if (call == at) close(creat("failed", 0600));
    return call == at || (for_good && call > at);
}

static int disk_fails(void) {
    if (strikes("kill", 0)) raise(SIGKILL);
    if (!strikes("disk", 0)) return 0;
    errno = EIO;
    return 1;
}

void *malloc(size_t size) { return strikes("memory", 1) ? NULL : __libc_malloc(size); }
void *calloc(size_t n, size_t size) { return strikes("memory", 1) ? NULL : __libc_calloc(n, size); }
void *realloc(void *p, size_t size) { return strikes("memory", 1) ? NULL : __libc_realloc(p, size); }

int fsync(int fd) { return disk_fails() ? -1 : syscall(SYS_fsync, fd); }

int rename(const char *from, const char *to) {
    return disk_fails() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
