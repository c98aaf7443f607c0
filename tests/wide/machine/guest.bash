# Tests run on the host, where bats is quick, and reach into the emulated machine with these.
# shellcheck disable=SC2034

# What puts Open MPI on soft-RoCE.
VERBS=("UCX_TLS=rc_verbs,ud_verbs,self" UCX_IB_GID_INDEX=1 UCX_UD_VERBS_ETH_DGID_CHECK=n
    OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any)

can_emulate() {
    [[ $(uname -m) == x86_64 ]]
}

setup() {
    can_emulate || skip "the machine runs this host's own programs, on x86-64"
}

# guest COMMAND...: runs it there as root.
guest() {
    "$ROOT/tests/rig/machine.sh" exec "$MACHINE" "$@"
}

# as_alice [NAME=VALUE...] COMMAND...: the same, as an ordinary user.
as_alice() {
    guest setpriv --reuid=alice --regid=alice --init-groups env -C /home/alice HOME=/home/alice \
        OMPI_MCA_mpi_yield_when_idle=1 "$@"
}

# shared FILE: prints the path of a copy that the machine's users can read and run.
# They see the host's $SHARE as /share.
shared() {
    install -m 755 "$1" "$SHARE" && echo "/share/${1##*/}"
}

# configure [KEY=VALUE...]: the site's configuration becomes the usual one with these lines.
configure() {
    printf '%s\n' Server=n1:6820 ServiceUser=mpiacct "$@" >"$SHARE/mpiacct.conf"
    [[ $* == *CollectTimeout=* ]] || echo CollectTimeout=300 >>"$SHARE/mpiacct.conf"
    guest install -m 644 mpiacct.conf /etc
}

wait_for_jobs() {
    # shellcheck disable=SC2016
    guest sh -c 'while [ -n "$(squeue --noheader)" ]; do sleep 1; done'
}

assert_node_up() {
    assert_equal "$(guest sinfo --noheader --list-reasons)" ""
}
