#include "nettest/pair/traffic.h"

#include <sys/mman.h>

#include "nettest/pair/payload.h"
#include "nettest/record.h"
#include "nettest/resources.h"

/* The buffer limit per thread and direction, when each message in flight needs its own buffer. */
enum { WINDOW_MAX_BYTES = 256 << 20 };

size_t traffic_window(const struct options *options, enum test_id test, size_t size)
{
    size_t fitting = size < WINDOW_MAX_BYTES ? WINDOW_MAX_BYTES / size : 1;

    if (test == TAG_LATENCY)
        return 1;
    if ((options->verify || options->fresh_buffers) && fitting < options->window)
        return fitting;
    return options->window;
}

void traffic_open(struct traffic *traffic, struct link *link, const struct options *options,
                  enum test_id test, size_t size, bool serves)
{
    size_t window = traffic_window(options, test, size);

    *traffic = (struct traffic){
        .link = link,
        .options = options,
        .test = test,
        .size = size,
        .serves = serves,
        .full_window = window,
        .wrong_byte = UNKNOWN,
        .transfers = buffer_new((2 * window + 1) * sizeof *traffic->transfers),
    };
    for (size_t i = 0; i < LENGTH(traffic->buffers) && !options->fresh_buffers; i++)
        traffic->buffers[i] = buffer_new(options->verify ? window * size : size);
}

void traffic_close(struct traffic *traffic)
{
    free(traffic->buffers[0]);
    free(traffic->buffers[1]);
    free(traffic->transfers);
}

/* malloc would hand the same memory back, still registered. */
static void *map_fresh(size_t size)
{
    void *buffer =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

    if (buffer == MAP_FAILED)
        give_up("there is no memory for a buffer of %zu bytes; use smaller messages", size);
    return buffer;
}

static uint64_t next_key(struct traffic *traffic, bool sends)
{
    return 2 * traffic->messages[sends]++ + (sends == traffic->serves);
}

static inline size_t prepare(struct traffic *traffic, struct transfer *transfers, bool sends,
                             size_t count)
{
    const struct options *options = traffic->options;
    size_t size = traffic->size;

    for (size_t i = 0; i < count; i++) {
        void *buffer = options->fresh_buffers
                           ? map_fresh(size)
                           : traffic->buffers[sends] + (options->verify ? i * size : 0);
        if (sends && options->verify)
            payload_fill(buffer, size, next_key(traffic, true));
        transfers[i] = (struct transfer){ sends, TAG_DATA, buffer, size, NULL };
    }
    return count;
}

static void verify(struct traffic *traffic, const struct transfer *received)
{
    size_t good = payload_check(received->buffer, received->size, next_key(traffic, false));

    if (good < traffic->size && traffic->wrong_byte == UNKNOWN)
        traffic->wrong_byte = good;
}

static inline void move(struct traffic *traffic, size_t sends, size_t receives, bool awaits_receipt)
{
    const struct options *options = traffic->options;
    struct transfer *transfers = traffic->transfers;
    size_t data = prepare(traffic, transfers, true, sends);

    /* Posting receives after the sends is safe: nothing arrives until UCX is progressed. */
    data += prepare(traffic, transfers + data, false, receives);
    if (awaits_receipt)
        transfers[data] = (struct transfer){ .tag = TAG_RECEIPT };
    link_transfer(traffic->link, transfers, data + awaits_receipt);

    for (size_t i = sends; options->verify && i < data; i++)
        verify(traffic, &transfers[i]);
    for (size_t i = 0; options->fresh_buffers && i < data; i++)
        munmap(transfers[i].buffer, traffic->size);
}

void traffic_iterate(struct traffic *traffic, size_t window)
{
    size_t back = traffic->options->both_ways ? window : 0;

    if (traffic->test == TAG_LATENCY && traffic->serves && !back) {
        move(traffic, 0, 1, false);
        move(traffic, 1, 0, false);
    } else if (traffic->test == TAG_LATENCY) {
        move(traffic, 1, 1, false);
    } else if (traffic->serves) {
        move(traffic, back, window, false);
        link_transfer(traffic->link, &(struct transfer){ .sends = true, .tag = TAG_RECEIPT }, 1);
    } else {
        move(traffic, window, back, true);
    }
}
