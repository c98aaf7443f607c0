-- What "export --prof" writes of the selection's world number :world, from 1: for each rank a row
-- of its own, then its peers, then its communicators.
WITH chosen AS (
    SELECT id, size FROM world WHERE id IN (SELECT world FROM part WHERE step IN selected_step)
    ORDER BY start_time, id LIMIT 1 OFFSET :world - 1
), source AS (
    SELECT bundle.id AS bundle, part.id AS part, chosen.id AS world, chosen.size
    FROM chosen
    JOIN part ON part.world = chosen.id AND part.step IN selected_step
    JOIN bundle ON bundle.step = part.step
)
SELECT ranks.rank AS rank, 0 AS section, NULL AS kind, NULL AS peer, source.size AS size,
       ranks.p2p_msgs AS messages, NULL AS bytes, NULL AS sizes, NULL AS name, NULL AS members,
       NULL AS o2a_calls, NULL AS o2a_bytes, NULL AS a2o_calls, NULL AS a2o_bytes,
       NULL AS a2a_calls, NULL AS a2a_bytes
FROM source, bundle_ranks(source.bundle) AS ranks
WHERE ranks.world = source.world
UNION ALL
SELECT pairs.rank, 1, pairs.kind, pairs.peer, NULL, pairs.messages, pairs.bytes, pairs.sizes,
       NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM source, bundle_pairs(source.bundle) AS pairs
WHERE pairs.world = source.world
UNION ALL
SELECT patterns.rank, 2, NULL, comm.id, comm.size, NULL, NULL, NULL, comm.name,
       -- Where a communicator spans steps, only one of its rows may know the members.
       coalesce(comm.members, (SELECT max(other.members)
                               FROM part JOIN comm AS other ON other.part = part.id
                               WHERE part.world = source.world AND other.key = comm.key)),
       o2a_calls, patterns.o2a_bytes, a2o_calls, patterns.a2o_bytes, a2a_calls, patterns.a2a_bytes
FROM source
CROSS JOIN bundle_patterns(source.bundle) AS patterns
LEFT JOIN comm ON comm.part = source.part AND comm.key = patterns.comm
WHERE patterns.world = source.world
ORDER BY rank, section, kind, peer
