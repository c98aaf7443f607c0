-- One round asks slurmdbd about the first few, so those that it has failed to know come last.
SELECT * FROM open_job WHERE cluster = :cluster ORDER BY facts = 1 DESC, id DESC
