#include "nettest/pair/shortcut.h"

#include <netinet/in.h>
#include <string.h>
#include <ucs/debug/log_def.h>
#include <unistd.h>

#include "common/bundle/bundle.h"
#include "nettest/record.h"

enum { ADDRESS_MAX_BYTES = 1 << 16 };

/*
 * Whether the address is one of this network namespace's, tested by binding to it. UCX treats two
 * containers as one host, but cannot wake a process in the other.
 */
static bool is_on_this_host(const struct sockaddr_storage *address)
{
    struct sockaddr_storage any_port = *address;
    int fd = socket(address->ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    /* The port has the same place in an IPv6 address. */
    ((struct sockaddr_in *)&any_port)->sin_port = 0;
    bool is_ours = bind(fd, (struct sockaddr *)&any_port, sizeof any_port) == 0;
    close(fd);
    return is_ours;
}

static struct bytes address_of(struct arena *arena, const struct link *link)
{
    ucp_worker_attr_t worker = { .field_mask = UCP_WORKER_ATTR_FIELD_ADDRESS };
    ucs_status_t status = ucp_worker_query(link->worker, &worker);

    if (status != UCS_OK)
        give_up("UCX cannot give a worker's address: %s", ucs_status_string(status));

    void *copy = arena_alloc(arena, worker.address_length, 1);
    memcpy(copy, worker.address, worker.address_length);
    ucp_worker_release_address(link->worker, worker.address);
    return (struct bytes){ copy, worker.address_length };
}

static bool has_shared_memory(ucp_context_h context)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    if (!stream)
        return false;
    ucp_context_print_info(context, stream);
    fclose(stream);

    bool has_it = strstr(text, " posix/") || strstr(text, " sysv/") || strstr(text, " xpmem/");
    free(text);
    return has_it;
}

static bool both_agree(struct link *link, bool own)
{
    unsigned char ours = own, theirs = false;

    link_swap(link, &ours, 1, &theirs, 1);
    return own && theirs;
}

/*
 * A UCX log handler that turns a fatal error into a clean exit. Direct endpoints have no error
 * handling, so UCX aborts when it copies from a process that has died.
 */
__attribute__((format(printf, 6, 0))) static ucs_log_func_rc_t
end_in_order(const char *file, unsigned line, const char *function, ucs_log_level_t level,
             const ucs_log_component_config_t *component, const char *format, va_list arguments)
{
    struct error cause;

    (void)file, (void)line, (void)function, (void)component;
    if (level != UCS_LOG_LEVEL_FATAL)
        return UCS_LOG_FUNC_RC_CONTINUE;
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    give_up("lost the other side, or UCX failed here: %s; see what that side printed", cause.text);
}

bool shortcut_take(struct session *session, const struct sockaddr_storage *peer)
{
    struct arena *arena = &session->arena;
    struct link *first = session->first;

    if (!both_agree(first, is_on_this_host(peer) && has_shared_memory(session->context)))
        return false;
    ucs_log_push_handler(end_in_order);

    void *theirs = arena_alloc(arena, ADDRESS_MAX_BYTES, 1);
    session->links = arena_alloc(arena, session->options.threads, sizeof *session->links);
    for (struct link *link = session->links; link < session->links + session->options.threads;
         link++) {
        link_open(link, session->context, first->peer);
        struct bytes ours = address_of(arena, link);
        link_swap(first, ours.data, ours.size, theirs, ADDRESS_MAX_BYTES);
        link_connect_directly(link, theirs);
    }
    link_stand_guard(first);
    return true;
}

void shortcut_leave(struct session *session)
{
    session->first->stands_guard = false;
    both_agree(session->first, true);
    link_close(session->first);
}
