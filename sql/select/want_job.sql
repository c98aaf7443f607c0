-- Slurm's own steps, such as batch, come as signed or as unsigned 32-bit numbers.
INSERT INTO wanted_job VALUES (?1, ?2, ?3, ?4 - (?4 > 0x7FFFFFFF) * 0x100000000, ?5)
