-- Prints the statements that copy all jobs, with every row that belongs to one, once for each number
-- in the table "copy". It follows the foreign keys, and so works for any format.
WITH RECURSIVE
owned (name) AS (
    VALUES ('job'), ('world')
    UNION
    SELECT child.name
    FROM owned, sqlite_master AS child, pragma_foreign_key_list(child.name) AS parent
    WHERE child.type = 'table' AND parent."table" = owned.name),
last_id (name, id) AS (
    SELECT 'job', max(id) FROM job UNION SELECT 'step', max(id) FROM step UNION
    SELECT 'bundle', max(id) FROM bundle UNION SELECT 'world', max(id) FROM world UNION
    SELECT 'part', max(id) FROM part UNION SELECT 'comm', max(id) FROM comm UNION
    SELECT 'job_id', max(job_id) FROM job)
SELECT printf('CREATE TEMP TABLE first_%s AS SELECT * FROM %s;', name, name) FROM owned
UNION ALL
SELECT printf('INSERT OR IGNORE INTO %s SELECT %s FROM copy CROSS JOIN first_%s AS first;', owned.name,
              group_concat(printf('first."%s"', field.name) || ifnull(' + copy.number * ' || last_id.id, '')),
              owned.name)
FROM owned CROSS JOIN pragma_table_info(owned.name) AS field
LEFT JOIN last_id ON last_id.name = CASE field.name WHEN 'id' THEN owned.name ELSE field.name END
GROUP BY owned.name
