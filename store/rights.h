/* Who may see whose jobs. */
#pragma once

#include "common/config.h"
#include "store/store.h"

/* Whether uid is root's or ServiceUser's. */
bool rights_is_service(const struct config *config, uid_t uid);

/*
 * The rights of a user on the site's database: all jobs for root, ServiceUser and the members of
 * AdminGroup, and for everybody if PrivateData is off. May wait for the directory service.
 */
struct caller rights_of(const struct config *config, uid_t uid);
