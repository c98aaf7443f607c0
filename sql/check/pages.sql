SELECT integrity_check AS fault FROM pragma_integrity_check WHERE integrity_check <> 'ok'
UNION ALL
SELECT printf('%d rows of %s refer to a missing %s', count(*), "table", parent)
FROM pragma_foreign_key_check GROUP BY "table", parent
