/* One test at one size, in all threads. The client orders batches of iterations and times them. */
#pragma once

#include "nettest/pair/session.h"

struct trial {
    struct session *session;
    enum test_id test;
    size_t size;
    int64_t budget; /* nanoseconds */
};

/* Fills the result's figures. */
void trial_lead(const struct trial *trial, struct nettest_result *result);
void trial_follow(const struct trial *trial);
