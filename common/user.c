#include "common/user.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <unistd.h>

const char *user_name(struct arena *arena, uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);

    return entry ? arena_text(arena, entry->pw_name, LOGIN_NAME_MAX) : NULL;
}

int user_become(uid_t uid, gid_t gid, struct groups supplementary)
{
    if (geteuid() == uid)
        return 0;
    if (setgroups(supplementary.count, supplementary.ids) < 0 || setresgid(gid, gid, gid) < 0)
        return -1;
    return setresuid(uid, uid, uid);
}
