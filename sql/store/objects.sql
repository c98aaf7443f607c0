-- SQLite spells the start of each statement that it keeps as "CREATE TABLE " or "CREATE VIEW ".
SELECT type, name, 'CREATE TEMP' || substr(sql, length('CREATE') + 1) AS "temporary"
FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'
