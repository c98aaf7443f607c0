#include "store/rights.h"

#include <grp.h>
#include <pwd.h>

/* A group's entry holds the names of all its members. */
enum { USER_ENTRY_BYTES = 16 << 10, GROUP_ENTRY_BYTES = 1 << 20, MAX_GROUPS = 1 << 16 };

bool rights_is_service(const struct config *config, uid_t uid)
{
    char buffer[USER_ENTRY_BYTES];
    struct passwd entry, *user = NULL;

    if (uid != 0 && config->service_user[0])
        getpwnam_r(config->service_user, &entry, buffer, sizeof buffer, &user);
    return uid == 0 || (user && user->pw_uid == uid);
}

/* Asks for the user's groups, since a directory service may leave out a group's members. */
static bool is_member(const char *group_name, uid_t uid, struct arena *arena)
{
    struct passwd user_entry, *user = NULL;
    struct group group_entry, *group = NULL;
    gid_t *groups = arena_alloc(arena, MAX_GROUPS, sizeof *groups);
    int count = MAX_GROUPS;

    getpwuid_r(uid, &user_entry, arena_alloc(arena, USER_ENTRY_BYTES, 1), USER_ENTRY_BYTES, &user);
    getgrnam_r(group_name, &group_entry, arena_alloc(arena, GROUP_ENTRY_BYTES, 1),
               GROUP_ENTRY_BYTES, &group);
    if (!user || !group || getgrouplist(user->pw_name, user->pw_gid, groups, &count) < 0)
        return false;
    for (int i = 0; i < count; i++)
        if (groups[i] == group->gr_gid)
            return true;
    return false;
}

struct caller rights_of(const struct config *config, uid_t uid)
{
    struct arena arena = { 0 };
    bool sees_all = !config->private_data || rights_is_service(config, uid) ||
                    (config->admin_group[0] && is_member(config->admin_group, uid, &arena));

    arena_free(&arena);
    return (struct caller){ uid, sees_all, config->neighbour_sums };
}
