#include "report/run/supervise.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/call/call.h"

/* The exit codes that a shell uses. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static const int forwarded[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                 SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };

_Noreturn static void become(char *const *argv)
{
    execvp(argv[0], argv);
    int cause = errno;
    notice("cannot run %s: %s", argv[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/*
 * The terminal has sent Ctrl-C to the whole foreground group. Forwarding it would be a second one,
 * which makes mpirun abort at once.
 */
static bool came_from_keyboard(const siginfo_t *info)
{
    return info->si_code == SI_KERNEL && (info->si_signo == SIGINT || info->si_signo == SIGQUIT);
}

static int wait_forwarding(pid_t pid, const sigset_t *awaited)
{
    int status = 0;

    while (waitpid(pid, &status, WNOHANG) == 0) {
        siginfo_t info;
        int number = sigwaitinfo(awaited, &info);
        if (number > 0 && number != SIGCHLD && !came_from_keyboard(&info) && info.si_pid != pid)
            kill(pid, number);
    }
    return status;
}

int supervise(char *const *argv, void (*prepare)(void *context), void *context)
{
    sigset_t awaited, inherited_mask;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < LENGTH(forwarded); i++)
        sigaddset(&awaited, forwarded[i]);
    sigprocmask(SIG_BLOCK, &awaited, &inherited_mask);
    sighandler_t inherited_handler = signal(SIGCHLD, SIG_DFL);

    pid_t pid = fork();
    if (pid > 0) {
        /* A reader that has gone must not end this process before the job is stored. */
        signal(SIGPIPE, SIG_IGN);
        return wait_forwarding(pid, &awaited);
    }
    if (pid == 0)
        prepare(context);
    else
        notice("running unmonitored: cannot start a process: %s", strerror(errno));
    signal(SIGCHLD, inherited_handler);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    become(argv);
}

void end_as(int wait_status)
{
    sigset_t fatal;

    if (!WIFSIGNALED(wait_status))
        _exit(WEXITSTATUS(wait_status));
    int number = WTERMSIG(wait_status);
    /* Dump no core of our own: it would overwrite the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
    signal(number, SIG_DFL);
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
    _exit(EXIT_SIGNAL_BASE + number);
}
