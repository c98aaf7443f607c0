-- For the metrics and the health check, which are asked for all day and must read little.

CREATE TABLE node_delivery (
    cluster TEXT NOT NULL,
    node TEXT NOT NULL,
    delivered REAL NOT NULL,               -- when its last bundle came
    dropped INTEGER,                       -- what its SpoolDir/lost said
    dropped_as_of REAL NOT NULL,           -- at the end of that step
    PRIMARY KEY (cluster, node)
) WITHOUT ROWID;

-- The other nodes are taken for retired, and nothing else would clear what they dropped.
CREATE VIEW delivering_node AS
SELECT cluster, node, dropped FROM node_delivery WHERE delivered > strftime('%s', 'now') - 30 * 86400;

CREATE INDEX step_lacking_nodes ON step (job) WHERE nodes_loaded < nodes;
CREATE INDEX roster_awaited ON roster (job) WHERE NOT is_whole;
CREATE INDEX nettest_node_by_name ON nettest_node (name, run);

-- Bundles that the jobs which ended in the last day still owe: those of a step's nodes, and the
-- last word of a job's only node. node_list holds the nodes that owe them, among others, or is NULL.
CREATE VIEW owed_bundles AS
SELECT cluster, state, job.end_time AS job_end, step.id AS step,
       coalesce(step.end_time, job.end_time) AS due, step.nodes - nodes_loaded AS bundles,
       CASE WHEN step.nodes = job.nodes THEN job.node_list END AS node_list, step.nodes
FROM step CROSS JOIN job ON job.id = step.job
WHERE nodes_loaded < step.nodes AND origin = 'slurm'
  AND job.end_time > strftime('%s', 'now') - 86400
  -- A step that is cancelled as it starts may never reach some of its nodes.
  AND NOT ifnull(step.exit_signal > 0 AND step.end_time - step.start_time < 1, 0)
UNION ALL
SELECT cluster, state, end_time, NULL, end_time, 1, node_list, nodes
FROM roster CROSS JOIN job ON job.id = roster.job
WHERE NOT is_whole AND nodes = 1 AND end_time > strftime('%s', 'now') - 86400;

-- The network tests that can speak for the site, if the uid is root's or the daemon's: users can
-- falsify their own results. Select by uid and last_seen.
CREATE VIEW watched_run AS
SELECT run.id, cluster, uid, last_seen, coalesce(step.end_time, step.start_time) AS time
FROM job CROSS JOIN step ON step.job = job.id CROSS JOIN nettest_run AS run ON run.step = step.id
WHERE origin = 'slurm' AND tool = 'mpiacct-nettest' AND mode = 'isolated';
