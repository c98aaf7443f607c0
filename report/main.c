#include <locale.h>
#include <poll.h>
#include <unistd.h>

#include "report/cli/help.h"
#include "report/cli/options.h"
#include "report/selection/filters.h"
#include "report/selection/jobs.h"

static int run_command(struct call *call)
{
    const struct command *command = call->command;

    if (call_option(call, "version")) {
        puts("mpiacct " MPIACCT_VERSION);
        return 0;
    }
    if (call_option(call, "help")) {
        help_print(&call->arena, command);
        return 0;
    }
    if (call_option(call, "helpformat")) {
        help_print_fields(&call->arena, command);
        return 0;
    }
    if (call_option(call, "helpstate")) {
        filters_print_states();
        return 0;
    }
    /* The site's sums have defaults of their own, which site_prepare applies. */
    bool selects_jobs = command->takes & TAKES_FILTERS && !call_option(call, "site");
    int status = selects_jobs ? filters_apply(call) : 0;
    if (status)
        return status;
    if (command->run)
        return command->run(call);
    status = call_need_mpi(call);
    return status ? status : table_print(call, command->views[0]);
}

/* A closed pipe, as after "| head", is no failure, even where SIGPIPE is ignored. */
static int finish_output(struct call *call)
{
    struct pollfd out = { .fd = STDOUT_FILENO };

    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    if (poll(&out, 1, 0) == 1 && out.revents & (POLLERR | POLLHUP))
        return 0;
    return fail_errno(&call->err, "cannot write the output");
}

int main(int argc, char **argv)
{
    struct call call = { .options = json_object(), .parameters = json_object() };

    /* Stored text is UTF-8 whatever the user's locale, and its width must be known. */
    setlocale(LC_CTYPE, "C.UTF-8");
    int status = options_parse(&call, argc, argv);
    if (!status)
        status = run_command(&call);
    overview_end(&call);
    if (!status)
        status = finish_output(&call);
    if (status && *call.err.text)
        notice("%s", call.err.text);

    source_close(&call.source);
    json_decref(call.options);
    json_decref(call.parameters);
    arena_free(&call.arena);
    return status < 0 ? STATUS_FAILED : status;
}
