SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) AS objects
FROM pragma_application_id, pragma_user_version
