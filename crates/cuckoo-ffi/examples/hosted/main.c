/*
 * hosted                 makes a filter, and saves it as build/flowers.cuckoo
 * hosted FILTER KEY...   answers from a saved filter, such as one from `cuckoo build`
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuckoo.h"

#define BUCKETS 1024
#define BITS 16

/* Passes a result on, unless it is an error. */
static int checked(int status)
{
    if (status < 0) {
        fprintf(stderr, "hosted: %s\n", cuckoo_strerror(status));
        exit(2);
    }
    return status;
}

static void fail(const char *path)
{
    perror(path);
    exit(2);
}

static int write_chunk(void *file, const void *chunk, size_t size)
{
    return fwrite(chunk, 1, size, (FILE *)file) != size;
}

static void make(const char *path)
{
    static unsigned char buffer[CUCKOO_BUFFER_SIZE(BUCKETS, BITS)];
    const cuckoo_params params = {
        .buckets = BUCKETS, .bits = BITS, .hasher = CUCKOO_MURMUR3, .seed = {7}};
    const cuckoo_key flowers[] = {{"daisy", 5}, {"rose", 4}, {"iris", 4}};
    cuckoo_filter filter;
    cuckoo_stats stats;
    int8_t results[3];

    checked(cuckoo_init(&filter, buffer, sizeof buffer, &params));
    checked(cuckoo_insert(&filter, "tulip", 5));
    checked(cuckoo_insert_many(&filter, flowers, 3, results));
    for (int i = 0; i < 3; i++)
        checked(results[i]);
    checked(cuckoo_remove(&filter, "rose", 4));

    checked(cuckoo_get_stats(&filter, &stats));
    printf("%zu keys in %zu slots, %zu bytes\n", stats.len, stats.slots, stats.image_size);

    FILE *file = fopen(path, "wb");
    if (!file)
        fail(path);
    checked(cuckoo_write_image(&filter, write_chunk, file));
    if (fclose(file))
        fail(path);
}

static void answer(const char *path, char **keys)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        fail(path);
    size_t size = (size_t)ftell(file);
    void *image = malloc(size);
    rewind(file);
    if (!image || fread(image, 1, size, file) != size)
        fail(path);
    fclose(file);

    cuckoo_filter filter;
    checked(cuckoo_open_read_only(&filter, image, size));
    for (; *keys; keys++) {
        int found = checked(cuckoo_contains(&filter, *keys, strlen(*keys)));
        printf("%s\t%s\n", found ? "MAYBE" : "NO", *keys);
    }
    free(image);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        make("build/flowers.cuckoo");
    else
        answer(argv[1], argv + 2);
    return 0;
}
