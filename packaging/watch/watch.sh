#!/bin/bash
# Runs one short network test on idle nodes, under the leaf switches whose turn it is.
set -euo pipefail
export LC_ALL=C

readonly LEAVES=3 NODES_PER_LEAF=2 NODES_WITHOUT_LEAVES=8
readonly BAD_USAGE=2

usage() {
    cat <<END
usage: mpiacct-watch [OPTION...] [-- SRUN_OPTION...]
Tests the network between idle nodes, for a minute at most. Run it as root or
ServiceUser. Repeated runs cover every switch and node.

  --partition=NAME  take nodes from there, and not from the default partition
  --switch=NAME     test that leaf switch now
  --time=SECONDS    how long to measure, from 1 to 30 (10)
  --program=PATH    another build of mpiacct-nettest
  --state=FILE      where to note whose turn it is
  --dry-run         print the srun command, and run nothing
END
}

say() { echo "mpiacct-watch: $*" >&2; }
die() { say "$1" && exit "${2:-1}"; }

partition='' wanted='' seconds=10 dry_run=''
program=$(realpath -m "$(dirname "$(realpath "$0")")/../../bin/mpiacct-nettest")
state=${STATE_DIRECTORY:-${XDG_STATE_HOME:-${HOME:-}/.local/state}/mpiacct}/watch-turns

options=$(getopt -n mpiacct-watch -o h -l help,partition:,switch:,time:,program:,state:,dry-run \
    -- "$@") || die "--help lists the options; those of srun go after --" "$BAD_USAGE"
eval "set -- $options"
while [[ $1 != -- ]]; do
    case $1 in
        --partition) partition=$2 && shift ;;
        --switch) wanted=$2 && shift ;;
        --time) seconds=$2 && shift ;;
        --program) program=$2 && shift ;;
        --state) state=$2 && shift ;;
        --dry-run) dry_run=yes ;;
        *) usage && exit ;;
    esac
    shift
done
shift
[[ $seconds =~ ^([1-9]|[12][0-9]|30)$ ]] || die "--time takes seconds, from 1 to 30" "$BAD_USAGE"

# Inside a job, as under scrontab, srun would make the test a step of that job.
for variable in "${!SLURM_@}" "${!SINFO_@}"; do
    [[ $variable == SLURM_CONF* ]] || unset "$variable"
done

# Prints "node NAME" for each node that is plainly idle: not reserved, planned or powered down.
list_idle_nodes() {
    sinfo --noheader --Node ${partition:+"--partition=$partition"} --format='%N %t %P' |
        awk -v named="$partition" '
            named != "" || $3 ~ /\*$/ { found = 1; if ($2 == "idle") print "node", $1 }
            END { exit !found }'
}

# Prints "under NODE LEAF". A block counts as a leaf switch.
list_leaves() {
    local leaf nodes
    { scontrol show topology 2>/dev/null || true; } |
        sed -nE 's/^(SwitchName=([^ ]+) Level=0|BlockName=([^ ]+)) .*Nodes=([^ ]+).*/\2\3 \4/p' |
        while read -r leaf nodes; do
            scontrol show hostnames "$nodes" | awk -v leaf="$leaf" '{ print "under", $1, leaf }'
        done
}

# Reads the lines above, and "turn KIND NAME NUMBER" for each leaf and node that has had a turn.
# Prints such a line for each that has its turn now. The leaf that has waited longest is joined by
# the next ones in the topology's order, so that the same groups recur and have a baseline. The last
# of a group keeps its turn: groups then overlap, and so cross the uplinks of higher switches too.
choose() {
    awk -v leaves="$LEAVES" -v per_leaf="$NODES_PER_LEAF" -v most="$NODES_WITHOUT_LEAVES" \
        -v wanted="$wanted" '
        function take_nodes(group, count,    i, node, best) {
            for (; count > 0; count--) {
                best = ""
                for (i = 1; i <= size[group]; i++) {
                    node = member[group, i]
                    if (!(node in taken) && (best == "" || turn["node", node] + 0 < turn["node", best] + 0))
                        best = node
                }
                if (best == "")
                    return
                taken[best]
                print "turn node", best, last + 1
            }
        }
        $1 == "turn" { turn[$2, $3] = $4; if ($4 > last) last = $4 }
        $1 == "node" && !($2 in idle) { idle[$2]; member["", ++size[""]] = $2 }
        $1 == "under" && ($2 in idle) && !($2 in placed) {
            placed[$2]
            if (!size[$3])
                order[groups++] = $3
            member[$3, ++size[$3]] = $2
        }
        END {
            first = 0
            for (i = 1; i < groups; i++)
                if (wanted != "" ? order[i] == wanted : turn["leaf", order[i]] + 0 < turn["leaf", order[first]] + 0)
                    first = i
            if (wanted != "" && order[first] != wanted)
                exit
            for (i = 0; i < leaves && i < groups; i++) {
                leaf = order[(first + i) % groups]
                if (i < leaves - 1)
                    print "turn leaf", leaf, last + 1
                take_nodes(leaf, groups == 1 ? most : per_leaf)
            }
            if (!groups)
                take_nodes("", most)
        }'
}

idle=$(list_idle_nodes) ||
    die "Slurm lists no node in ${partition:-a default partition}; name another with --partition"
[[ ! -e $state ]] && turns='' || turns=$(<"$state")
chosen=$({ printf '%s\n' "$turns" "$idle" && list_leaves; } | choose)
mapfile -t nodes < <(awk '$2 == "node" { print $3 }' <<<"$chosen")
if ((${#nodes[@]} < 2)); then
    [[ -z $wanted ]] || die "no leaf switch $wanted has an idle node, and another to test it with"
    say "fewer than two nodes are idle, so nothing is tested"
    exit
fi

mpi=()
if [[ $(srun --mpi=list 2>&1) == *pmix* && $program != *.mpich ]]; then
    mpi=(--mpi=pmix)
elif [[ $program == *.mpich ]]; then
    mpi=(--mpi=pmi2)
fi
# With the lowest priority, the test starts only where it delays no waiting job.
command=(srun --monitor --job-name=mpiacct-watch --time=1 --immediate=60 --nice=2000000000
    --exclusive --kill-on-bad-exit --chdir=/ "${mpi[@]}" ${partition:+"--partition=$partition"}
    "--nodes=${#nodes[@]}" --ntasks-per-node=1 "--nodelist=$(IFS=, && echo "${nodes[*]}")" "$@"
    "$program" isolated "--tests=ring-latency,ring-bandwidth" "--time=$seconds")
if [[ -n $dry_run ]]; then
    echo "${command[*]}"
    exit
fi

# Noted first, so that nodes on which the test always fails do not keep the others from their turn.
mkdir -p "$(dirname "$state")"
printf '%s\n' "$turns" "$chosen" |
    awk '$1 == "turn" { line[$2, $3] = $0 } END { for (key in line) print line[key] }' >"$state.$$"
mv "$state.$$" "$state"
exec "${command[@]}"
