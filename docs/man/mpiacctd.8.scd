mpiacctd(8)

# NAME

mpiacctd - store a cluster's MPI accounting, and answer queries on it

# SYNOPSIS

*mpiacctd* [*-D*] [*--conf* _FILE_] [*--pidfile* _FILE_]

# DESCRIPTION

*mpiacctd* is the one process that writes a cluster's database. It listens on the address of
*Server*, takes bundles from root and *ServiceUser*, and acknowledges each after its commit. It answers
the named queries of *mpiacct*(1) with the jobs that the caller may see. MUNGE authenticates every
request and answer.

It needs no privilege, and runs as whoever starts it. *Database* must be on a local file system.
Every hour it applies *DetailDays* and *JobDays*.

# OPTIONS

*-D*, *--foreground*
	Stay in the foreground, and log to standard error instead of syslog.

*-f*, *--conf* _FILE_
	The configuration; else *MPIACCT_CONF*, or the installed one.

*--pidfile* _FILE_
	Write the process id there.

*-h*, *--help*, *-V*, *--version*
	Show the options, or the version.

# SIGNALS

*SIGHUP*
	Reload the configuration. A change of *Database*, *Server*, *MetricsAddress* or *MungeSocket*
	needs a restart.

*SIGTERM*, *SIGINT*
	Answer what has arrived, except large queries, and stop. The nodes keep their bundles meanwhile.

# EXIT STATUS

0 after a clean stop, 1 if it could not start or run, and 2 for a mistake on the command line.

# SEE ALSO

*mpiacct*(1), *mpiacct.conf*(5), *spank_mpiacct*(8), *munged*(8)
