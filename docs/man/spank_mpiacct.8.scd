spank_mpiacct(8)

# NAME

spank_mpiacct - Slurm plugin that records what MPI jobs do on the network

# SYNOPSIS

In _plugstack.conf_, on every compute and login node:

```
optional PREFIX/lib/mpiacct/spank_mpiacct.so conf=FILE
```

# DESCRIPTION

The plugin adds *--monitor*[=_LIST_] to *srun*, *sbatch* and *salloc*. It preloads a probe into the
tasks of a monitored step, and delivers their figures when the node's last task ends. The job's epilog
delivers whatever is left, and the job's final state. Whatever fails, the job runs on and the node
stays up; the cause is in slurmd's log.

Without *conf=*, it reads the installed *mpiacct.conf*(5). It must be built again for each major
release of Slurm.

# THE LIST

*p2p*, *coll*, *rma*, *rcache*
	Record only those named of point-to-point, collective and one-sided calls, and UCX's registration
	cache. The default is all four.

*summary*
	Also print a few lines on srun's standard error at the end of the step. For ranks that
	run in a batch script itself, they go to the job's error file when the script ends.

*pcontrol*
	Also take MPI_Pcontrol(1, name) and MPI_Pcontrol(-1, name) for the begin and end of a region,
	as IPM does.

*ompi*
	Also turn on Open MPI's own monitoring, which sees the messages inside collectives, and crashes
	some valid programs.

*off*
	Record nothing, where the site has *Default=on* and allows opting out.

# RETRYING

_PREFIX/lib/mpiacct/mpiacct-collect_ [*--conf* _FILE_] *flush*

Run as root, this delivers all that the node still holds. It exits with 0 if nothing is left, and with
75 if something waits for another try. *mpiacct-flush.timer* runs it every 20 to 30 seconds.

# FILES

_/run/mpiacct_
	The dumps of running steps (*RunDir*).

_/var/spool/mpiacct_
	Bundles that have not been acknowledged (*SpoolDir*).

# SEE ALSO

*mpiacct*(1), *mpiacct.conf*(5), *mpiacctd*(8), *spank*(8), *srun*(1)
