/*
 * The simulated network of clock.h, under UCP: each message of a test takes its sender one delay
 * and the time of its bytes. Variables make the sender's Nth such message go wrong:
 *
 *   FAULT_AT=N FLIP_BYTE=OFFSET   one bit of that byte is flipped
 *   FAULT_AT=N SIGNAL=NUMBER      the sender gets that signal instead
 *
 * With TELL_WAITS set, it says on stderr how it waited between its first and last such message.
 * With FLUSH_LATE set, it lets a new connection come up before it waits for it.
 */
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "nettest/pair/link.h"
#include "tests/nettest/clock.h"

enum { ARMED = 1, WAITED = 2, HANDED_OVER = 4 };

static atomic_long messages;
static atomic_uint since_last_message, between_messages;

static long setting(const char *name)
{
    return getenv(name) ? atol(getenv(name)) : -1;
}

static void note_message(const void *buffer)
{
    unsigned waits = atomic_exchange(&since_last_message, 0);
    long number = ++messages;

    if (number > 1)
        between_messages |= waits;
    if (number == setting("FAULT_AT") && getenv("FLIP_BYTE"))
        ((char *)buffer)[setting("FLIP_BYTE")] ^= 0x10;
    if (number == setting("FAULT_AT") && getenv("SIGNAL"))
        kill(getpid(), (int)setting("SIGNAL"));
    /* So that the other side has to wait. */
    if (getenv("TELL_WAITS"))
        usleep(1000);
}

ucs_status_ptr_t ucp_tag_send_nbx(ucp_ep_h endpoint, const void *buffer, size_t size, ucp_tag_t tag,
                                  const ucp_request_param_t *parameters)
{
    if (tag == TAG_DATA) {
        note_message(buffer);
        simulate_delay();
        simulate_bytes(size);
    }
    return REAL(ucp_tag_send_nbx)(endpoint, buffer, size, tag, parameters);
}

ucs_status_t ucp_ep_create(ucp_worker_h worker, const ucp_ep_params_t *parameters,
                           ucp_ep_h *endpoint)
{
    ucs_status_t status = REAL(ucp_ep_create)(worker, parameters, endpoint);

    for (int ms = 0; getenv("FLUSH_LATE") && ms < 100; ms++, usleep(1000))
        ucp_worker_progress(worker);
    return status;
}

ucs_status_t ucp_worker_arm(ucp_worker_h worker)
{
    since_last_message |= CALLED_BY_PROGRAM() ? ARMED : 0;
    return REAL(ucp_worker_arm)(worker);
}

ucs_status_t ucp_worker_wait(ucp_worker_h worker)
{
    since_last_message |= WAITED;
    return REAL(ucp_worker_wait)(worker);
}

int sem_post(sem_t *semaphore)
{
    since_last_message |= CALLED_BY_PROGRAM() ? HANDED_OVER : 0;
    return REAL(sem_post)(semaphore);
}

__attribute__((destructor)) static void tell_waits(void)
{
    if (getenv("TELL_WAITS") && messages > 0)
        fprintf(stderr, "waits:%s%s%s\n", between_messages & HANDED_OVER ? " thread" : "",
                between_messages & ARMED ? " descriptor" : "",
                between_messages & WAITED ? " ucp_worker_wait" : "");
}
