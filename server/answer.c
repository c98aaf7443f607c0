#include "server/answer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/paths.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/settings.h"
#include "store/remote/pages.h"
#include "store/store.h"

struct answer_writer answer_begin(struct request *request, bool in_pages)
{
    return (struct answer_writer){
        request, in_pages, { .output = request->answer }, .status = REPLY_OK
    };
}

/* Where SQLite sorts too. Not /tmp, which is often in memory. */
static const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");

    return directory && *directory ? directory : "/var/tmp";
}

static int fail_to_keep(struct answer_writer *writer)
{
    writer->status = REPLY_TRY_LATER;
    fail_errno(&writer->fault, "the server cannot keep a large answer in %s",
               temporary_directory());
    log_often("%s; make room there, or set TMPDIR", writer->fault.text);
    return -1;
}

static int open_file(struct answer_writer *writer)
{
    char path[PATH_MAX];
    const int fd = path_format(path, &writer->fault, "%s/mpiacctd.XXXXXX", temporary_directory())
                       ? -1
                       : mkostemp(path, O_CLOEXEC);

    if (fd < 0)
        return fail_to_keep(writer);
    unlink(path);
    writer->file = fdopen(fd, "w+");
    if (writer->file)
        return 0;
    close(fd);
    return fail_to_keep(writer);
}

/* Returns text to free, or NULL. */
static char *seal(struct answer_writer *writer, const struct message *message)
{
    char *text = seal_make(settings_munge_socket(), message, &writer->fault);

    if (!text) {
        writer->status = REPLY_TRY_LATER;
        fail_within(&writer->fault, "the server cannot seal its answer");
    }
    return text;
}

static int write_page(struct answer_writer *writer, struct bytes rows)
{
    const struct message message = page_message(writer->request->seal, ++writer->pages, rows);
    char *text = seal(writer, &message);

    if (!text)
        return -1;
    page_write(writer->file, &(struct page){ text, rows });
    free(text);
    return 0;
}

/* The database may be on the same disk, and storing jobs goes before answering. */
static bool leaves_room(FILE *file)
{
    struct statvfs disk;

    if (fstatvfs(fileno(file), &disk) != 0)
        return false;
    errno = ENOSPC;
    return disk.f_bavail >=
           MIN(disk.f_blocks / SPARED_DISK_SHARE, SPARED_DISK_BYTES / disk.f_frsize);
}

static int move_to_file(struct answer_writer *writer)
{
    const struct bytes rows = body_of(writer->rows.output);
    const int most = writer->in_pages ? MAX_PAGED_BYTES : MAX_RESULT_BYTES;

    if (!writer->file && open_file(writer) != 0)
        return -1;
    if (!writer->in_pages)
        fwrite(rows.data, rows.size, 1, writer->file);
    else if (rows.size > 0 && write_page(writer, rows) != 0)
        return -1;
    evbuffer_drain(writer->rows.output, rows.size);
    if (fflush(writer->file) != 0 || ferror(writer->file) || !leaves_room(writer->file))
        return fail_to_keep(writer);
    if (ftell(writer->file) <= most)
        return 0;
    writer->status = REPLY_TOO_LARGE;
    return fail(&writer->fault, "the answer is larger than %d MiB; select fewer jobs, or %s",
                most >> 20, writer->in_pages ? "use --top" : "upgrade mpiacct on this host");
}

static int add_row(struct answer_writer *writer, const struct row *row)
{
    return writer->status != REPLY_OK || result_add_row(&writer->rows, row) != 0 ||
           (evbuffer_get_length(writer->rows.output) >= PAGE_BYTES && move_to_file(writer) != 0);
}

/* For a row whose columns are not those of its neighbours. */
static int add_row_apart(struct answer_writer *writer, const struct row *row)
{
    result_end_frame(&writer->rows);
    const int status = add_row(writer, row);
    result_end_frame(&writer->rows);
    return status;
}

int answer_add_row(void *context, const struct row *row)
{
    return row_stamp(row) ? add_row_apart(context, row) : add_row(context, row);
}

void answer_next_query(struct answer_writer *writer, const char *name)
{
    const char *const column = NEXT_QUERY_COLUMN;
    const struct value value = { VALUE_TEXT, .text = name };

    add_row_apart(writer, &(struct row){ 1, &column, &value });
}

static int attach_file(struct answer_writer *writer)
{
    struct request *request = writer->request;
    const struct bytes nothing = { "", 0 };
    const long size = ftell(writer->file);
    const struct message message =
        writer->in_pages
            ? page_message(request->seal, writer->pages + 1, nothing)
            : (struct message){ request->seal, REPLY_OK, nothing, .file = writer->file };
    char *text = seal(writer, &message);

    if (!text)
        return -1;
    /* With this flag libevent uses sendfile. Without it, it maps the file. */
    evbuffer_set_flags(request->answer, EVBUFFER_FLAG_DRAINS_TO_FD);
    const int fd = fcntl(fileno(writer->file), F_DUPFD_CLOEXEC, 0);
    if (fd < 0 || evbuffer_add_file(request->answer, fd, 0, size) != 0) {
        free(text);
        return fail_to_keep(writer);
    }
    request->status = message.status;
    request->answer_seal = text;
    request->answer_is_file = true;
    return 0;
}

void answer_finish(struct answer_writer *writer)
{
    writer->request->status = REPLY_OK;
    if (result_finish(&writer->rows, &writer->fault) != 0)
        writer->status = REPLY_TOO_LARGE;
    if (writer->status == REPLY_OK && writer->file && move_to_file(writer) == 0)
        attach_file(writer);
    if (writer->status != REPLY_OK)
        request_refuse(writer->request, writer->status, "%s", writer->fault.text);
    if (writer->file)
        fclose(writer->file);
}

void answer_discard(struct answer_writer *writer)
{
    result_finish(&writer->rows, &writer->fault);
    evbuffer_drain(writer->rows.output, evbuffer_get_length(writer->rows.output));
    if (writer->file)
        fclose(writer->file);
}
