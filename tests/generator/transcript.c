/*
 * What the program saw of MPI: data, statuses and return codes. It holds nothing that depends on
 * timing, so a run with the probe must write the same as one without.
 */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "tests/generator/generator.h"

enum { WORDS = BUFFER_BYTES / sizeof(uint64_t), UNTOUCHED = 0x5A };

static FILE *transcript;

void transcript_open(void)
{
    char path[32];

    snprintf(path, sizeof path, "seen.%d", world_rank);
    transcript = fopen(path, "w");
    setvbuf(transcript, NULL, _IOLBF, 0);
}

void note(const char *format, ...)
{
    va_list arguments;

    fprintf(transcript, "step %d: ", step);
    va_start(arguments, format);
    vfprintf(transcript, format, arguments);
    va_end(arguments);
    fputc('\n', transcript);
}

/* Small whole numbers, so that a sum of them is the same in any order. */
void fill_buffers(void)
{
    for (int i = 0; i < WORDS; i++) {
        const double number = (i + step + 7 * world_rank) % 101;
        memcpy(out + i * sizeof number, &number, sizeof number);
    }
    memset(in, 0, sizeof in);
}

void note_data(void)
{
    uint64_t sum = 0, word;

    for (int i = 0; i < WORDS; i++) {
        memcpy(&word, in + i * sizeof word, sizeof word);
        sum = sum * 31 + word + (word >> 32);
    }
    note("data %016llx", (unsigned long long)sum);
}

int error_class(int code)
{
    int class = code;

    if (code != MPI_SUCCESS)
        MPI_Error_class(code, &class);
    return class;
}

void blank_statuses(MPI_Status *statuses, int count)
{
    memset(statuses, UNTOUCHED, count * sizeof *statuses);
}

static bool is_untouched(const void *field, size_t size)
{
    MPI_Status blank;

    blank_statuses(&blank, 1);
    return memcmp(field, &blank, size) == 0;
}

void note_envelope(const MPI_Status *status)
{
    const int error = status->MPI_ERROR;

    note("status: source %d, tag %d, error %d", status->MPI_SOURCE, status->MPI_TAG,
         is_untouched(&error, sizeof error) ? -1 : error_class(error));
}

void note_status(const MPI_Status *status)
{
    int cancelled, bytes;

    if (status == MPI_STATUS_IGNORE)
        return;
    if (is_untouched(status, sizeof *status)) {
        note("status untouched");
        return;
    }
    MPI_Test_cancelled(status, &cancelled);
    if (cancelled) {
        note("cancelled");
        return;
    }
    note_envelope(status);
    MPI_Get_count(status, MPI_BYTE, &bytes);
    note("%d bytes", bytes);
}
