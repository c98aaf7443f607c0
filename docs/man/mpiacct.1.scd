mpiacct(1)

# NAME

mpiacct - report what MPI jobs did on the network

# SYNOPSIS

*mpiacct* [_COMMAND_] [_OPTION_...]

# DESCRIPTION

*mpiacct* reports the MPI traffic and time of jobs that ran with *srun --monitor*,
*sbatch --monitor*, *salloc --monitor* or *mpiacct run*. Without a command it lists jobs and steps,
and takes the options and fields of *sacct*(1). Start with *mpiacct show -j* _ID_.

Counts, bytes and times are sums over ranks. Bytes are the application's payload. A call counts
when it returns, and a message once, at its sender.

Tables are for people: *-* is unknown, *~* marks an estimate, and *+* where a text was cut. A view of
over 64 rows shows its top 20 and a line for the rest; the list of jobs is never cut.

The formats for scripts (*-p*, *-P*, *--csv* and *--json*) are exact and never cut: whole bytes, decimal
seconds, and an empty field or *null* for unknown. Under *-p* and *-P*, sacct's fields keep its forms,
such as 1234K, except Elapsed. Notices go to standard error.

# COMMANDS

; COMMANDS
# OPTIONS

A _LIST_ has commas between its items. Names of fields may be in any letter case, and shortened.
*mpiacct* _COMMAND_ *--helpformat* says what each field means.

; OPTIONS
# TIMES

*-S* and *-E* take local time in these forms:

```
YYYY-MM-DD[THH:MM[:SS]]     MM/DD[/YY][-HH:MM[:SS]]
HH:MM[:SS][AM|PM]           MM.DD[.YY][-HH:MM[:SS]]
today, midnight, noon       MMDD[YY][-HH:MM[:SS]]
fika, teatime               now[{+|-}COUNT[seconds|minutes|hours|days|weeks]]
```

As in *sacct*, the window starts at midnight by default, at the epoch with *-j*, and now with *-s*
alone. It ends now, or with *-s* and *-S* at its start. So the jobs that failed today are those of
*-s F -S today -E now*.

# WHAT IS SACCT'S ALONE

; SACCT
# EXIT STATUS

*0*
	Success; also an empty list, partial data, and a reader that closed the pipe.

*1*
	The database, the server or a file failed.

*2*
	A mistake on the command line.

*3*
	No such job, or no data of that kind was recorded for it.

*mpiacct run* passes on the status of its command. A command that checks something says under
*COMMANDS* what its status means.

# ENVIRONMENT

*MPIACCT_CONF*
	The configuration file, unless *--conf* names one.

*MPIACCT_FORMAT*
	The list's default fields, as *-o* takes them.

*SLURM_TIME_FORMAT*
	*standard*, *relative*, or a format of *strftime*(3), for dates in every output.

*XDG_DATA_HOME*
	Holds your own database, _mpiacct/mpiacct.db_; by default _~/.local/share_.

*NO_COLOR*
	Turns off the heat map and the sparklines.

# SEE ALSO

*sacct*(1), *mpiacct-nettest*(1), *mpiacct.conf*(5), *mpiacctd*(8), *spank_mpiacct*(8)
