/* mpiacctd: the one process that writes a cluster's database, and answers queries on it. */
#include <event2/thread.h>
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/chores.h"
#include "server/connections.h"
#include "server/database.h"
#include "server/log.h"
#include "server/memory.h"
#include "server/metrics.h"
#include "server/queries.h"
#include "server/scheduler.h"
#include "server/server.h"
#include "server/settings.h"
#include "server/uploads.h"
#include "server/wal.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "usage: mpiacctd [-D] [--conf FILE] [--pidfile FILE]\n"
    "\n"
    "Stores what the nodes record, and answers mpiacct's queries.\n"
    "\n"
    "  -D, --foreground    stay in the foreground, and log to stderr\n"
    "  -f, --conf FILE     the configuration; else $" ENV_CONFIG ", or the installed one\n"
    "      --pidfile FILE  write the process id there\n"
    "  -h, --help          show this text\n"
    "  -V, --version       show the version\n"
    "\n"
    "SIGHUP reloads the configuration. SIGTERM answers what has arrived, and stops.\n"
    "\n"
    "Example:\n"
    "  mpiacctd -D --conf /etc/mpiacct.conf\n";

struct options {
    bool foreground;
    const char *conf, *pidfile;
};

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        { "foreground", no_argument, NULL, 'D' },    { "conf", required_argument, NULL, 'f' },
        { "pidfile", required_argument, NULL, 'p' }, { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'V' },       { 0 },
    };
    struct options options = { 0 };
    int letter;

    while ((letter = getopt_long(argc, argv, "Df:hV", known, NULL)) != -1 && letter != '?') {
        if (letter == 'h' || letter == 'V') {
            fputs(letter == 'h' ? usage : "mpiacctd " MPIACCT_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        }
        options.foreground |= letter == 'D';
        options.conf = letter == 'f' ? optarg : options.conf;
        options.pidfile = letter == 'p' ? optarg : options.pidfile;
    }
    if (letter == -1 && optind == argc)
        return options;
    if (letter == -1)
        log_line(LOG_ERR, "unexpected argument \"%s\"", argv[optind]);
    log_line(LOG_ERR, "--help lists the options");
    exit(EXIT_USAGE);
}

/* Detach last, so that a mistake in the configuration still shows on the terminal. */
static int detach(const struct options *options, struct event_base *base, struct error *err)
{
    int pidfile = -1;

    if (options->pidfile) {
        pidfile = open(options->pidfile, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
        if (pidfile < 0)
            return fail_errno(err, "%s", options->pidfile);
    }
    if (!options->foreground) {
        if (daemon(0, 0) != 0)
            return fail_errno(err, "cannot leave the foreground");
        log_to_syslog();
        if (event_reinit(base) != 0)
            return fail(err, "cannot restart the event loop");
    }
    if (pidfile >= 0 && (dprintf(pidfile, "%d\n", getpid()) < 0 || close(pidfile) != 0))
        return fail_errno(err, "%s", options->pidfile);
    return 0;
}

static void on_signal(evutil_socket_t number, short events, void *unused)
{
    (void)events, (void)unused;
    if (number == SIGHUP) {
        settings_reload();
        chores_wake();
    } else {
        scheduler_close();
        connections_drain();
    }
}

static int run(struct event_base *base, const struct config *config, struct error *err)
{
    static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
    struct event *signals[LENGTH(numbers)];
    int status = -1;

    for (size_t i = 0; i < LENGTH(numbers); i++) {
        signals[i] = evsignal_new(base, numbers[i], on_signal, NULL);
        evsignal_add(signals[i], NULL);
    }
    memory_start();
    metrics_start();
    if (queries_start(config->database, err) == 0 && wal_start(config->database, err) == 0 &&
        uploads_start(config->database, err) == 0 && chores_start(config->database, err) == 0) {
        log_line(LOG_INFO, "version %s listens on %s, with the database %s", MPIACCT_VERSION,
                 config->server, config->database);
        status = event_base_dispatch(base) < 0 ? fail_errno(err, "the event loop failed") : 0;
        chores_stop();
    }
    uploads_stop();
    wal_stop();
    queries_stop();
    for (size_t i = 0; i < LENGTH(numbers); i++)
        event_free(signals[i]);
    return status;
}

static int start_and_run(const struct options *options, struct error *err)
{
    struct config config;

    if (settings_load(options->conf, err) != 0)
        return -1;
    settings_get(&config);
    struct event_base *base = evthread_use_pthreads() == 0 ? event_base_new() : NULL;
    if (!base)
        return fail_errno(err, "cannot start an event loop");
    bool ran = server_start(base, &config, err) == 0 && database_prepare(&config, err) == 0 &&
               detach(options, base, err) == 0 && run(base, &config, err) == 0;
    server_stop();
    event_base_free(base);
    return ran ? 0 : -1;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct error err;

    umask(S_IRWXG | S_IRWXO);
    signal(SIGPIPE, SIG_IGN);
    /* With this ignored, a write beyond ulimit -f fails as on a full disk, and does not kill us. */
    signal(SIGXFSZ, SIG_IGN);
    if (start_and_run(&options, &err) != 0) {
        log_line(LOG_ERR, "%s", err.text);
        return EXIT_FAILURE;
    }
    log_line(LOG_INFO, "stopped");
    return EXIT_SUCCESS;
}
