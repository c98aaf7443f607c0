/* Running the user's command as if nothing stood between it and the shell. */
#pragma once

/*
 * Calls prepare in the child before the command starts. Passes on the signals that are sent to
 * this process, and returns the wait status, with those signals still blocked.
 */
int supervise(char *const *argv, void (*prepare)(void *context), void *context);

/* Ends this process as the command ended: with its exit code, or by its signal. */
_Noreturn void end_as(int wait_status);
