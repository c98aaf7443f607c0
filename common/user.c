#include "common/user.h"

#include <limits.h>
#include <pwd.h>

const char *user_name(struct arena *arena, uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);

    return entry ? arena_text(arena, entry->pw_name, LOGIN_NAME_MAX) : NULL;
}
