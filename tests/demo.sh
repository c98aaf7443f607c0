#!/bin/bash
# "make demo": LAMMPS and a network test on a private Slurm, then a slow run, its cause and its cure.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD:-build}
rig=$PWD/tests/rig/cluster.sh
tree=$(realpath "$build/tree")
database=$(realpath -m "$build/demo.db")
input=/usr/share/lammps/examples/melt/in.melt
nodes=$((EUID == 0 ? 2 : 1))

# Inside an allocation, these would lead to the site's own cluster.
unset "${!SLURM_@}" "${!SRUN_@}" "${!SBATCH_@}" "${!MPIACCT_@}"
export PATH=$tree/bin:$PATH OMP_NUM_THREADS=1 OMPI_MCA_mpi_yield_when_idle=1
# Debian turns off pt2pt, with which Open MPI 4 does one-sided operations over TCP.
export OMPI_MCA_osc=^ucx

cluster=$(mktemp -d /tmp/mpiacct.XXXXXX)
trap '"$rig" down "$cluster"; rm -rf "$cluster"' EXIT
chmod 755 "$cluster" # munged insists
rm -f "$database" "$database"-{wal,shm}
export MPIACCT_CONF=$cluster/mpiacct.conf TMPDIR=$cluster/local
printf '%s\n' "Database=$database" "RunDir=$cluster/local/run" "SpoolDir=$cluster/local/spool" \
    >"$MPIACCT_CONF"
echo "optional $tree/lib/mpiacct/spank_mpiacct.so conf=$MPIACCT_CONF" >"$cluster/plugstack.conf"

show() {
    printf '\n$ %s\n' "$*"
    "$rig" exec "$cluster" "$@"
    # The figures are there at once, but a job's final state comes with its epilog.
    while [[ -n $("$rig" exec "$cluster" squeue --noheader) ]]; do sleep 0.1; done
}

say() {
    printf '\n# %s\n' "$1"
}

echo "Starting a private Slurm with $nodes node(s) in $cluster"
"$rig" up "$cluster" "$nodes" || { tail -n 5 "$cluster"/log/*.out >&2; exit 1; }

(
    # On InfiniBand Open MPI takes UCX by itself. Over TCP it must be told to, and UCX 1.13 uses
    # its registration cache there only with the newer protocols.
    export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_PROTO_ENABLE=y
    export UCX_TLS=self,tcp UCX_ZCOPY_THRESH=8k
    ((nodes > 1)) || export UCX_NET_DEVICES=lo
    show srun --monitor --mpi=pmix "-N$nodes" -n4 lmp -in "$input" -log none -screen none
)
show mpiacct show -j last
show mpiacct -X -j last -o JobID,Ranks,P2PMsgs,P2PBytes,OffNodeBytes --noconvert
show mpiacct comms -j last
show mpiacct rcache -j last
if ((nodes > 1)); then
    show srun --monitor --mpi=pmix -N2 -n2 mpiacct-nettest --time 3
else
    show srun --monitor --mpi=pmix -n3 mpiacct-nettest --node-per-rank --time 3
fi

say "Now a slow run: a leftover taskset holds both ranks on one core."
core=$(taskset -pc $$ | sed 's/.*: //; s/[,-].*//')
sed 's/^run.*/run 1000/' "$input" >"$cluster/in.melt"
lammps=(lmp -in "$cluster/in.melt" -log none -screen none)
show srun --monitor --mpi=pmix -N1 -n2 taskset -c "$core" "${lammps[@]}"
show mpiacct show -j 3
say "Follow the advice, and compare the two runs."
show srun --monitor --mpi=pmix -N1 -n2 "${lammps[@]}"
show mpiacct show -j 4
show mpiacct diff 3 4
show mpiacct

cat <<END

The cluster stops now, and its database stays. To explore it:

    export PATH=$tree/bin:\$PATH
    mpiacct peers -j 1 --db $database
    mpiacct html -j 1 --db $database --output lammps.html
    mpiacct --help
END
