-- It is over, and how or when is still to be learnt.
UPDATE job SET facts = 2, state = NULL WHERE id = :job
