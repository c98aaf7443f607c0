/* ib_write_bw, ib_send_lat and the other programs of linux-rdma's perftest. */
#include <stdio.h>
#include <string.h>

#include "collector/import/sweep.h"

#define MIB_PER_GIGABIT (1e9 / 8 / 1048576)

/* Its megabyte has always been 2^20 bytes, and is headed MiB since 2024. */
static const struct sweep_column columns[] = {
    { "#bytes", SWEEP_SIZE, 0, 1 },
    { "#sl", SWEEP_UNUSED, 0, 1 },
    { "#iterations", SWEEP_SAMPLES, 0, 1 },
    { "BW peak[MB/sec]", SWEEP_PEAK_BANDWIDTH, 2, 1 },
    { "BW peak[MiB/sec]", SWEEP_PEAK_BANDWIDTH, 2, 1 },
    { "BW peak[Gb/sec]", SWEEP_PEAK_BANDWIDTH, 2, MIB_PER_GIGABIT },
    { "BW average[MB/sec]", SWEEP_BANDWIDTH, 2, 1 },
    { "BW average[MiB/sec]", SWEEP_BANDWIDTH, 2, 1 },
    { "BW average[Gb/sec]", SWEEP_BANDWIDTH, 2, MIB_PER_GIGABIT },
    { "MsgRate[Mpps]", SWEEP_RATE, 6, 1e6 },
    { "t_min[usec]", SWEEP_LEAST_USEC, 2, 1 },
    { "t_max[usec]", SWEEP_MOST_USEC, 2, 1 },
    { "t_typical[usec]", SWEEP_MEDIAN_USEC, 2, 1 },
    { "t_avg[usec]", SWEEP_USEC, 2, 1 },
    { "t_stdev[usec]", SWEEP_UNUSED, 2, 1 },
    { "99% percentile[usec]", SWEEP_P99_USEC, 2, 1 },
    { "99.9% percentile[usec]", SWEEP_P999_USEC, 2, 1 },
    { 0 },
};

bool verbs_recognises(const char *text)
{
    return starts_with_words(text, "#bytes #iterations") || starts_with_words(text, "#bytes #sl");
}

/* "RDMA_Write Bidirectional BW Test" */
static bool is_title(const char *text)
{
    const char *last_word = strrchr(text, ' ');

    return last_word && strcasecmp(last_word, " Test") == 0 &&
           (starts_with_words(text, "RDMA_") || starts_with_words(text, "Send") ||
            starts_with_words(text, "Atomic"));
}

/* The lines below the title hold two settings each, as "Number of qps : 1". */
static void read_setting(struct sweep *sweep, const char *text, const char *label, const char *noun)
{
    const char *value = strcasestr(text, label);
    char setting[48];

    if (!value || !take_words(&value, label) || !take_words(&value, ": "))
        return;
    snprintf(setting, sizeof setting, "%s%.*s", noun, (int)strcspn(value, " \t"), value);
    sweep_add_setting(sweep, setting);
}

int verbs_read(struct import *import, struct lines *lines, struct error *err)
{
    struct sweep sweep = sweep_begin(import, lines, "perftest", err);
    bool below_title = false;
    int status = 0;

    while (status == 0 && lines_next(lines)) {
        const char *text = lines->text;
        if (is_title(text)) {
            status = sweep_new_launch(&sweep);
            sweep_name_test(&sweep, "ib", text, strlen(text) - strlen(" Test"));
            below_title = true;
        } else if (verbs_recognises(text)) {
            status = sweep_read_headings(&sweep, text, columns);
            below_title = false;
        } else if (below_title) {
            read_setting(&sweep, text, "Device", "");
            read_setting(&sweep, text, "Number of qps", "qps ");
            read_setting(&sweep, text, "Connection type", "");
        } else {
            status = sweep.rows && starts_with_words(text, "---") ? sweep_end_table(&sweep)
                                                                  : sweep_read_line(&sweep);
        }
    }
    return status ? status : sweep_end_table(&sweep);
}
