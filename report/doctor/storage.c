/* The way to the data: MUNGE and the server, or the file. */
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "report/doctor/doctor.h"
#include "store/local_disk.h"
#include "store/remote/client.h"
#include "store/remote/seal.h"

enum { TIMEOUT_MS = 10000 };

static bool check_munge(struct doctor *doctor, const struct server *server)
{
    const struct message message = { .subject = "doctor", .body = { "", 0 } };
    struct error err;
    uid_t sender;
    char *seal = seal_make(server->munge_socket, &message, &err);
    bool works = seal && seal_check(server->munge_socket, seal, &message, &sender, &err) == 0;

    free(seal);
    if (works)
        diagnose(doctor, "munge", VERDICT_OK, NULL, "credentials work on this host");
    else
        diagnose(doctor, "munge", VERDICT_FAULT, "start munged, or set MungeSocket to its socket",
                 "%s", err.text);
    return works;
}

static int ignore_row(void *context, const struct row *row)
{
    (void)context, (void)row;
    return 0;
}

static void check_server(struct doctor *doctor)
{
    const struct server server = client_server(doctor->config, TIMEOUT_MS);
    struct error err;

    if (!check_munge(doctor, &server))
        return;
    if (client_query(&server, &(struct query){ "source", .on_row = ignore_row }, &err) == 0)
        diagnose(doctor, "server", VERDICT_OK, NULL, "mpiacctd answers at %s", server.address);
    else
        diagnose(
            doctor, "server", VERDICT_FAULT,
            "start mpiacctd there, with this host's MUNGE key, and name its user in ServiceUser",
            "%s", err.text);
}

static void check_database(struct doctor *doctor, const char *path)
{
    bool exists = access(path, F_OK) == 0;
    struct store *store = NULL;
    struct error err;

    if (*doctor->config->server && access(path, R_OK) != 0)
        diagnose(doctor, "database", VERDICT_SKIPPED, NULL,
                 "check it on the server's host, as root");
    else if (database_check_local(path, &err) != 0)
        diagnose(doctor, "database", VERDICT_FAULT, "move it to a local disk, behind mpiacctd",
                 "%s", err.text);
    else if (!(store = store_open(path, STORE_READ, TIMEOUT_MS, &err)))
        diagnose(doctor, "database", VERDICT_FAULT,
                 "set Database to a readable file that this release or an earlier one made", "%s",
                 err.text);
    else if (exists)
        diagnose(doctor, "database", VERDICT_OK, NULL, "%s has format %d", path, STORE_VERSION);
    else
        diagnose(doctor, "database", VERDICT_OK, NULL, "%s will be made by the first job", path);
    store_close(store);
}

static void check_names(struct doctor *doctor)
{
    const char *user = doctor->config->service_user, *group = doctor->config->admin_group;

    if (*user && !getpwnam(user))
        diagnose(doctor, "rights", VERDICT_FAULT,
                 "make that user on every host, with the uid that mpiacctd runs as",
                 "ServiceUser: there is no user %s here", user);
    if (*group && !getgrnam(group))
        diagnose(doctor, "rights", VERDICT_WARNING,
                 "correct the name, or make that group on the database's host",
                 "AdminGroup: there is no group %s here", group);
}

void check_storage(struct doctor *doctor)
{
    check_names(doctor);
    if (*doctor->config->server)
        check_server(doctor);
    check_database(doctor, doctor->config->database);
}
