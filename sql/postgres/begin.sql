-- Exports take turns, batch by batch. The key is "mpia".
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT pg_advisory_xact_lock(1836083553);
SELECT count(*) FROM pg_tables WHERE schemaname = 'mpiacct' AND tablename = 'format';
