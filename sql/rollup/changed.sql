-- Jobs whose shares are out of date.
SELECT id FROM job WHERE changed > (SELECT rolled_up FROM site_state)
UNION ALL
SELECT job FROM job_merged WHERE changed > (SELECT rolled_up FROM site_state)
