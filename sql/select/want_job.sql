-- Slurm's own steps, such as batch, come as signed or as unsigned 32-bit numbers.
INSERT INTO wanted_job VALUES (:id, :task, :het, :step - (:step > 0x7FFFFFFF) * 0x100000000, :local)
