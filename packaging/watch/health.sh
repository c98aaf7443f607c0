#!/bin/sh
# For Slurm's HealthCheckProgram, or as a line of nhc.conf. Sends this node's warnings and faults to
# syslog and stderr. It always succeeds, so that nothing drains the node for it.
mpiacct=$(dirname "$(realpath "$0")")/../../bin/mpiacct

{
    timeout --kill-after=1 10 "$mpiacct" doctor --quick --noheader --parsable2 --delimiter=': ' \
        --format=Result,Check,Detail,Fix "$@" 2>/dev/null
    [ $? -le 1 ] || echo "fault: $mpiacct doctor --quick could not run, or did not finish"
} | grep -E '^(warning|fault): ' | logger --stderr --tag mpiacct-health --priority daemon.warning
exit 0
