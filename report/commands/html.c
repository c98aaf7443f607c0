#include <unistd.h>

#include "report/cli/command.h"
#include "report/page/document.h"
#include "report/page/parts.h"

static int run(struct call *call)
{
    if (!call_option(call, "output") && isatty(STDOUT_FILENO))
        return call_fail(call, STATUS_USAGE,
                         "the page is for a browser, not a terminal; add --output page.html");

    bool is_site = call_option(call, "site");
    json_t *content = json_object();
    int status = is_site ? page_add_site(call, content) : page_add_job(call, content);
    if (!status)
        status = document_save(call, is_site ? "site" : "job", content);
    json_decref(content);
    return status;
}

const struct command command_html = {
    .name = "html",
    .summary = "one self-contained page about a job or the site",
    .question = ASKS_WHAT_RAN,
    .description =
        "Writes a page that works offline: how much was lost, to what, where, and what to "
        "try; then steps, traffic, communicators, ranks, the timeline, devices and switches. "
        "Without -j or another filter, it is about your last job.\n"
        "With --site it has the sums of \"mpiacct site\" instead: of every job that you "
        "may see, over all time, unless -S, -E, -u, -A, -r or -M narrow them.",
    .takes = TAKES_SOURCE | TAKES_FILTERS | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "output", 'o', "FILE", "write the page here instead of to standard output" },
            { "site", 0, NULL, "a page about the usage of the site" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct html -j 4711 --output job.html", "A page about one job." },
            { "mpiacct html --site -S now-30days -o site.html", "The last 30 days of the site." },
            { 0 },
        },
    .run = run,
};
