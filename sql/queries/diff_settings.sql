-- A row for each value that a setting had, after one without a name that says they were recorded.
WITH sampled AS (
    SELECT DISTINCT world FROM selected_part CROSS JOIN part_usage ON part_usage.part = selected_part.id
)
SELECT NULL AS name, NULL AS value FROM sampled
UNION
SELECT name, value FROM world_setting WHERE world IN sampled
ORDER BY 1, 2
