#include "report/cli/options.h"

#include <string.h>

enum { ALIAS = OPTION_ALIAS | OPTION_LATER };

static const struct command_option filters[] = {
    { "jobs", 'j', "LIST", "jobs or steps: 4711, 4711.0, 4700_3, 4711+1, L7, last" },
    { "user", 'u', "LIST", "these users' jobs, by name or number" },
    { "uid", 0, "LIST", "the same as --user" },
    { "allusers", 'a', NULL, "every user's jobs, as far as you may see them" },
    { "accounts", 'A', "LIST", "jobs of these accounts" },
    { "partition", 'r', "LIST", "jobs in these partitions" },
    { "qos", 'q', "LIST", "jobs with these qualities of service" },
    { "state", 's', "LIST", "jobs in these states within the window: CD, timeout" },
    { "nodelist", 'N', "LIST", "jobs on any of these nodes: n[1-4]" },
    { "name", 0, "LIST", "jobs with these names" },
    { "clusters", 'M', "LIST", "jobs of these clusters" },
    { "allclusters", 'L', NULL, "jobs of every cluster in the database (the default)" },
    { "duplicates", 'D', NULL, "also earlier runs of a requeued job or a reused id" },
    { "starttime", 'S', "TIME", "the window's start: 2025-03-01T08:00, 03/01, now-2days" },
    { "endtime", 'E', "TIME", "the window's end, in the same forms" },
    { "group", 'g', "LIST", "jobs of these groups, by name or number", OPTION_LATER },
    { "gid", 0, "LIST", "group", ALIAS },
    { "nnodes", 'i', "MIN[-MAX]", "jobs on so many nodes", OPTION_LATER },
    { "ncpus", 'I', "MIN[-MAX]", "jobs with so many CPUs", OPTION_LATER },
    { "timelimit-min", 'k', "LIMIT", "jobs with this time limit, or with -K at least this",
      OPTION_LATER },
    { "timelimit-max", 'K', "LIMIT", "with -k, at most this time limit: 90, 1-12:00",
      OPTION_LATER },
    { "constraints", 'C', "LIST", "jobs whose constraints have all of these", OPTION_LATER },
    { "wckeys", 'W', "LIST", "jobs with these workload keys", OPTION_LATER },
    { "associations", 'x', "LIST", "jobs of these associations, by number", OPTION_LATER },
    { "whole-hetjob", 0, "yes|no", "whether -j names all parts of a heterogeneous job",
      OPTION_LATER | OPTION_MAY_LACK_VALUE },
    { "array", 0, NULL, "a row for each task of an array (the default)", OPTION_LATER },
    { "federation", 0, NULL, "jobs of sibling clusters too (the default)", OPTION_LATER },
    { "helpstate", 0, NULL, "list the states", OPTION_LATER },
    { "verbose", 'v', NULL, "say which window and database are searched", OPTION_LATER },
    { 0 },
};

static const struct command_option formats[] = {
    { "format", 'o', "LIST", "fields, each with an optional %width; ALL for all" },
    { "helpformat", 'e', NULL, "list the fields" },
    { "fields", 0, "LIST", "format", ALIAS },
    { "help-fields", 0, NULL, "helpformat", ALIAS },
    { "brief", 'b', NULL, "few fields" },
    { "long", 'l', NULL, "all fields" },
    { "noheader", 'n', NULL, "no heading" },
    { "parsable", 'p', NULL, "for scripts: each value followed by |" },
    { "parsable2", 'P', NULL, "for scripts: values with | between them" },
    { "delimiter", 0, "TEXT", "what -p and -P print instead of |" },
    { "csv", 0, NULL, "exact values, for a spreadsheet" },
    { "json", 0, NULL, "exact values of all fields, as an array of objects" },
    { "units", 0, "K|M|G|T|P", "show bytes in this unit" },
    { "noconvert", 0, NULL, "show whole bytes and counts, and decimal seconds" },
    { "sort", 0, "LIST", "order by these fields; -FIELD puts the largest first" },
    { "top", 0, "N", "only the top N rows; \"all\" never cuts a table" },
    { 0 },
};

static const struct command_option live[] = {
    { "live", 0, NULL, "look at a running job of yours, through Slurm" },
    { 0 },
};

static const struct command_option sources[] = {
    { "db", 0, "FILE", "use this database" },
    { "conf", 0, "FILE", "use this configuration file" },
    { "local", 0, NULL, "use your own database, not the site's" },
    { 0 },
};

static const struct command_option general[] = {
    { "help", 'h', NULL, "show help" },
    { "usage", 'U', NULL, "help", ALIAS },
    { "version", 'V', NULL, "show the version" },
    { 0 },
};

const struct option_set option_sets[] = {
    { TAKES_FILTERS, "Choosing jobs", filters },
    { TAKES_FORMATS, "Output", formats },
    { TAKES_LIVE, "Running jobs", live },
    { TAKES_SOURCE, "Database", sources },
    { 0, "General", general },
    { 0 },
};

static void add_options(struct arena *arena, struct option_list *list,
                        const struct command_option *options)
{
    for (; options && options->name; options++) {
        struct command_option option = *options;
        bool taken = false;
        EACH (earlier, *list) {
            taken |= strcmp(earlier->name, option.name) == 0;
            if (earlier->letter == option.letter)
                option.letter = 0;
        }
        if (!taken)
            *LIST_ADD(arena, list) = option;
    }
}

struct option_list options_of(struct arena *arena, const struct command *command)
{
    struct option_list list = { 0 };

    add_options(arena, &list, command->options);
    for (const struct option_set *set = option_sets; set->title; set++)
        if (!set->group || command->takes & set->group)
            add_options(arena, &list, set->options);
    return list;
}
