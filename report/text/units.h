/* Numbers as people read them. NaN, which is unknown, becomes "-". */
#pragma once

#include <stdbool.h>

/* Returned by value, so that printf("%s", format_bytes(size).text) needs no buffer. */
struct figure {
    char text[64];
};

struct figure format_bytes(double bytes);     /* 512, 114.7M: powers of 1024, for a column */
struct figure format_size(double bytes);      /* 512 B, 114.7 MiB: for a sentence */
struct figure format_count(double count);     /* 8448, 12.3M: powers of 1000 from ten million */
struct figure format_seconds(double seconds); /* 85ns, 250us, 12.5ms, 1.00s, 12.5min, 3.20h */
struct figure format_percent(double percent); /* 37.3, without the sign */
struct figure format_real(double value);      /* 0.0123, 2.90, 4061.4 */
struct figure format_elapsed(double seconds); /* 00:01:05, 1-02:03:04 */
struct figure format_moment(double epoch);    /* local time, by SLURM_TIME_FORMAT */

/* What --units and --noconvert ask for. */
struct size_style {
    char unit; /* K, M, G, T or P; or 0 */
    bool convert;
};

/*
 * As sacct prints a size: in the largest unit that loses nothing, as 1234K or 1.50G. base is the
 * unit that Slurm counts it in and --noconvert keeps, or 0 for bytes.
 */
struct figure format_sacct_size(double bytes, char base, struct size_style style);

/* As sacct prints CPU time: 00:01.250 below an hour, and from there on as format_elapsed. */
struct figure format_sacct_cpu_time(double seconds);

/* In one of the units K, M, G, T and P. */
struct figure format_bytes_in(double bytes, char unit);

/* For scripts: decimal, to the nanosecond or to the 15 digits that a double holds. */
struct figure format_exact(double value);
