-- When the caller's newest selected job was first recorded.
SELECT recorded FROM job
WHERE id IN selected_job AND +uid = :caller_uid
ORDER BY id DESC LIMIT 1
