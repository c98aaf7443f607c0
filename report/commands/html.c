#include <time.h>
#include <unistd.h>

#include "report/command.h"
#include "report/output.h"
#include "report/page/data.h"
#include "report/page/document.h"
#include "report/page/parts.h"
#include "report/units.h"

static int write_page(struct call *call, const json_t *data)
{
    FILE *out;
    int status = output_open(call, &out);

    if (status)
        return status;
    document_write(out, data);
    return output_close(call, out);
}

static int run(struct call *call)
{
    if (!call_option(call, "output") && isatty(STDOUT_FILENO))
        return call_fail(call, STATUS_USAGE,
                         "the page is for a browser, not a terminal; add --output page.html");

    json_t *content = json_object();
    json_t *data = json_pack("{ss so so}", "version", MPIACCT_VERSION, "made",
                             data_text(format_moment((double)time(NULL)).text), "job", content);
    int status = page_add_job(call, content);
    if (!status)
        status = write_page(call, data);
    json_decref(data);
    return status;
}

const struct command command_html = {
    .name = "html",
    .summary = "one self-contained page about a job or the site",
    .description = "Writes a page that works offline: findings, a heat map of traffic, "
                   "communicators with their operations and sizes, time per rank, the timeline, "
                   "UCX's registration cache and network tests. Without -j or another filter, it "
                   "is about your last job.",
    .takes = TAKES_SOURCE | TAKES_FILTERS | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "output", 'o', "FILE", "write the page here instead of to standard output" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct html -j 4711 --output job.html", "A page about one job." },
            { 0 },
        },
    .run = run,
};
