#include "common/bundle/sections.h"

static void job_code(struct codec *codec, struct job_facts *job)
{
    codec_bool(codec, &job->final);
    codec_count(codec, &job->submit);
    codec_count(codec, &job->start);
    codec_require(codec, job->start != UNKNOWN, "the job has no start time");
    codec_count(codec, &job->end);
    codec_text(codec, &job->name);
    codec_text(codec, &job->account);
    codec_text(codec, &job->partition);
    codec_text(codec, &job->qos);
    codec_text(codec, &job->state);
    codec_count(codec, &job->exit_code);
    codec_count(codec, &job->exit_signal);
    codec_count(codec, &job->nodes);
    codec_text(codec, &job->node_list);
    codec_count(codec, &job->array_job_id);
    codec_count(codec, &job->array_task_id);
    codec_count(codec, &job->het_job_id);
    codec_count(codec, &job->het_offset);

    struct codec_added added = codec_begin_added(codec);
    codec_bool(codec, &job->has_script);
    codec_below(codec, &job->roster_state, ROSTER_STATES);
    codec_text(codec, &job->roster);
    codec_u32(codec, &job->monitored_script);
    job_details_code(codec, &job->details);
    codec_end_added(codec, added, &job->unread);
}

static void step_code(struct codec *codec, struct step_facts *step)
{
    codec_u32(codec, &step->id);
    codec_text(codec, &step->node);
    codec_text(codec, &step->name);
    codec_text(codec, &step->app);
    codec_count(codec, &step->nodes);
    codec_count(codec, &step->tasks);
    codec_count(codec, &step->start_ns);
    codec_require(codec, step->start_ns != UNKNOWN, "the step has no start time");
    codec_count(codec, &step->end_ns);
    codec_count(codec, &step->exit_code);
    codec_count(codec, &step->exit_signal);
    codec_u32(codec, &step->parts);
    codec_text(codec, &step->reason);
    codec_bool(codec, &step->incomplete);
    codec_bool(codec, &step->detail_dropped);

    struct codec_added added = codec_begin_added(codec);
    codec_bool(codec, &step->is_only_step);
    step_details_code(codec, &step->details);
    codec_end_added(codec, added, &step->unread);
}

static void code_facts(struct codec *codec, struct bundle *bundle)
{
    codec_below(codec, &bundle->kind, BUNDLE_KINDS);
    codec_below(codec, &bundle->origin, ORIGINS);
    codec_text(codec, &bundle->cluster);
    codec_u32(codec, &bundle->job_id);
    codec_u32(codec, &bundle->restart);
    codec_u32(codec, &bundle->uid);
    codec_text(codec, &bundle->user);
    if (bundle->kind == BUNDLE_JOB)
        job_code(codec, &bundle->job);
    else
        step_code(codec, &bundle->step);
}

static bool may_follow(const struct rank_record *rank, const struct rank_record *previous)
{
    if (rank->world != previous->world)
        return rank->world > previous->world;
    return rank->rank > previous->rank && rank->world_size == previous->world_size;
}

static void code_ranks(struct codec *codec, struct bundle *bundle)
{
    codec_list(codec, &bundle->ranks);
    EACH (rank, bundle->ranks) {
        rank_code(codec, rank);
        codec_require(codec, rank == bundle->ranks.items || may_follow(rank, rank - 1),
                      "its ranks are out of order");
    }
}

static void code_peers(struct codec *codec, struct bundle *bundle)
{
    EACH (rank, bundle->ranks)
        rank_peers_code(codec, rank);
}

static void code_timeline(struct codec *codec, struct bundle *bundle)
{
    timeline_code(codec, &bundle->timeline);
}

const struct own_section own_sections[OWN_SECTIONS] = {
    { TAG_FACTS, code_facts },
    { TAG_RANKS, code_ranks },
    { TAG_PEERS, code_peers },
    { TAG_TIMELINE, code_timeline },
};
