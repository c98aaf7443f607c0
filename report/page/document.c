#include "report/page/document.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <time.h>

#include "common/arena.h"
#include "common/embedded.h"
#include "common/files.h"
#include "report/call/output.h"
#include "report/page/data.h"
#include "report/text/units.h"

enum { REAL_DIGITS = 9 };

extern const struct embedded page_files[];

static const char LAST_SCRIPT[] = "main.js";

/*
 * Joins the scripts into one scope. LAST_SCRIPT goes last, because it calls what the others define.
 */
static const char *joined_scripts(struct arena *arena)
{
    const char *text = "\"use strict\";\n", *last = "";

    for (const struct embedded *file = page_files; file->name; file++)
        if (strcmp(file->name, LAST_SCRIPT) == 0)
            last = file->text;
        else if (has_suffix(file->name, ".js"))
            text = arena_printf(arena, "%s\n%s", text, file->text);
    return arena_printf(arena, "%s\n%s", text, last);
}

/* For the content security policy, under which a browser runs our script and no other. */
static const char *digest_of(struct arena *arena, const char *text)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    unsigned char *base64 = arena_alloc(arena, 2, sizeof digest);

    EVP_EncodeBlock(base64, SHA256((const unsigned char *)text, strlen(text), digest),
                    sizeof digest);
    return (const char *)base64;
}

/* Escapes <, > and &. In JSON they occur only inside strings, where \u escapes mean the same. */
static int write_without_markup(const char *json, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (strchr("<>&", json[i]))
            fprintf(out, "\\u%04x", (unsigned)json[i]);
        else
            putc_unlocked(json[i], out);
    }
    return 0;
}

void document_write(FILE *out, const json_t *data)
{
    struct arena arena = { 0 };
    const char *style = embedded_text(page_files, "page.css"), *script = joined_scripts(&arena);
    const struct embedded parts[] = {
        { "style", style },
        { "style-hash", digest_of(&arena, style) },
        { "script", script },
        { "script-hash", digest_of(&arena, script) },
        { 0 },
    };
    const char *rest = embedded_text(page_files, "page.html");

    for (const char *slot; (slot = strstr(rest, "{{")); rest = strstr(slot, "}}") + 2) {
        const char *name = arena_text(&arena, slot + 2, strcspn(slot + 2, "}"));
        fwrite(rest, 1, (size_t)(slot - rest), out);
        if (strcmp(name, "data") == 0)
            json_dump_callback(data, write_without_markup, out,
                               JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(REAL_DIGITS));
        else
            fputs(embedded_text(parts, name), out);
    }
    fputs(rest, out);
    arena_free(&arena);
}

int document_save(struct call *call, const char *subject, json_t *content)
{
    FILE *out;
    const int status = output_open(call, &out);

    if (status)
        return status;
    json_t *data = json_pack("{ss so sO}", "version", MPIACCT_VERSION, "made",
                             data_text(format_moment((double)time(NULL)).text), subject, content);
    document_write(out, data);
    json_decref(data);
    return output_close(call, out);
}
