mpiacct-nettest(1)

# NAME

mpiacct-nettest - measure a cluster's network, alone and under congestion

# SYNOPSIS

*srun --monitor mpiacct-nettest* [*isolated*|*load*] [_OPTION_...]

*mpiacct-nettest pair* [_HOST_] [_OPTION_...]

# DESCRIPTION

*isolated*, the default, measures latency and bandwidth between two or more nodes with GPCNeT's sizes
and definitions. From three nodes it names a slow one.

*load* needs four nodes. Some of them measure, first alone and then while the others congest the
network, and the ratio is the impact. It slows other jobs while it runs.

*pair* measures between two processes, directly on UCP. Start it as two tasks; or by hand, as the
server without _HOST_ and as the client with it.

Each run prints its summary. Under *srun --monitor* or *mpiacct run* it is also stored, for
*mpiacct nettest*. *mpiacct-nettest.mpich* is the same program for MPICH.

# OPTIONS

Defaults are in parentheses. A _SIZE_ may end in K, M or G.

```
; HELP
```

# EXIT STATUS

0 if the run gave figures, 1 if it failed or its peer did, and 2 for a mistake on the command line or
too few nodes.

# EXAMPLES

```
srun --monitor -N16 mpiacct-nettest
srun --monitor -N16 mpiacct-nettest load --canaries n[1-4]
srun --monitor -N2 -n2 mpiacct-nettest pair --size 8:1M
```

# SEE ALSO

*mpiacct*(1), *spank_mpiacct*(8), *srun*(1)
