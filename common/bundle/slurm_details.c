#include "common/bundle/slurm_details.h"

const struct job_details unknown_job_details = {
    .gid = UNKNOWN,
    .association = UNKNOWN,
    .priority = UNKNOWN,
    .time_limit = UNKNOWN,
    .eligible = UNKNOWN,
    .suspended = UNKNOWN,
    .derived_code = UNKNOWN,
    .derived_signal = UNKNOWN,
};

const struct step_details unknown_step_details = {
    .cpus = UNKNOWN,
    .memory_mb = UNKNOWN,
    .user_us = UNKNOWN,
    .system_us = UNKNOWN,
    .min_cpu_us = UNKNOWN,
    .min_cpu_task = UNKNOWN,
    .max_rss = UNKNOWN,
    .max_rss_task = UNKNOWN,
};

void job_details_code(struct codec *codec, struct job_details *details)
{
    codec_count(codec, &details->gid);
    codec_count(codec, &details->association);
    codec_count(codec, &details->priority);
    codec_count(codec, &details->time_limit);
    codec_count(codec, &details->eligible);
    codec_count(codec, &details->suspended);
    codec_count(codec, &details->derived_code);
    codec_count(codec, &details->derived_signal);
    codec_text(codec, &details->alloc_tres);
    codec_text(codec, &details->req_tres);
    codec_text(codec, &details->comment);
    codec_text(codec, &details->admin_comment);
    codec_text(codec, &details->system_comment);
    codec_text(codec, &details->extra);
    codec_text(codec, &details->constraints);
    codec_text(codec, &details->container);
    codec_text(codec, &details->licenses);
    codec_text(codec, &details->mcs_label);
    codec_text(codec, &details->reservation);
    codec_text(codec, &details->wckey);
    codec_text(codec, &details->work_dir);
    codec_text(codec, &details->std_in);
    codec_text(codec, &details->std_out);
    codec_text(codec, &details->std_err);
    codec_text(codec, &details->failed_node);
}

void step_details_code(struct codec *codec, struct step_details *details)
{
    codec_count(codec, &details->cpus);
    codec_count(codec, &details->memory_mb);
    codec_count(codec, &details->user_us);
    codec_count(codec, &details->system_us);
    codec_count(codec, &details->min_cpu_us);
    codec_count(codec, &details->min_cpu_task);
    codec_count(codec, &details->max_rss);
    codec_count(codec, &details->max_rss_task);
}
