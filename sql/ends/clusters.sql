SELECT DISTINCT cluster FROM open_job
