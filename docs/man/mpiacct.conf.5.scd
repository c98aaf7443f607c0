mpiacct.conf(5)

# NAME

mpiacct.conf - the configuration of mpiacct

# DESCRIPTION

One file serves the plugin, the collector, *mpiacctd* and *mpiacct*, and should be the same on every
host. It is _/etc/mpiacct.conf_, or _PREFIX/etc/mpiacct.conf_ for a prefix other than _/usr_. Commands
take another from *--conf* or *MPIACCT_CONF*, and the plugin from its line in _plugstack.conf_.

Each line is _Key_=_Value_, with the key in any letter case. *#* starts a comment, as does *;* at the
start of a word. Quotes may stand around a whole value. *mpiacct doctor* checks the file.

A _PATH_ is absolute, and missing directories are created. A _SIZE_ may end in K, M or G, and
_SECONDS_ in ms or s. *yes* and *no* stand for *on* and *off*. A _LIST_ is shell patterns with commas
between them, and its key may be repeated. A likely slip, such as _gpu;debug_,
loads with a warning.

The limits are 1 MiB for the file, 196 characters for a line without its comment, and 4,095 for a list.

# KEYS

; KEYS
# EXAMPLE

```
Server=accounting-host:6830
ServiceUser=mpiacct
Default=on
ExcludePartitions=debug,gpu*
DetailDays=30
```

# SEE ALSO

*mpiacct*(1), *mpiacctd*(8), *spank_mpiacct*(8)
