#include "collector/node/backoff.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/hash.h"
#include "common/run_dir.h"

struct backoff backoff_read(int run_dir)
{
    struct backoff backoff;

    if (!is_own(run_dir, BACKOFF_FILE) ||
        read_record_at(run_dir, BACKOFF_FILE, &backoff, sizeof backoff) < 0)
        return (struct backoff){ 0 };
    return backoff;
}

int backoff_delay_ms(uint32_t failures, uint64_t chance)
{
    int longest = BACKOFF_FIRST_MS;

    for (; failures > 1 && longest < BACKOFF_MOST_MS; failures--)
        longest *= 2;
    if (longest > BACKOFF_MOST_MS)
        longest = BACKOFF_MOST_MS;
    return longest - (int)(chance % (uint64_t)(longest / 2 + 1));
}

void backoff_fail(int run_dir, bool was_stall)
{
    struct backoff backoff = backoff_read(run_dir);
    uint64_t chance = hash_add(clock_wall_ns(), (uint64_t)getpid());

    backoff.failures++;
    backoff.was_stall = was_stall;
    backoff.retry_at = clock_ms() + backoff_delay_ms(backoff.failures, chance);
    replace_file_at(run_dir, BACKOFF_FILE, &backoff, sizeof backoff, (gid_t)-1);
}

void backoff_clear(int run_dir)
{
    unlinkat(run_dir, BACKOFF_FILE, 0);
}

/*
 * The clock restarts at boot, so a retry time beyond the longest delay is stale and counts as due.
 */
bool backoff_is_due(const struct backoff *backoff)
{
    int64_t left = backoff->retry_at - clock_ms();

    return left <= 0 || left > BACKOFF_MOST_MS;
}
