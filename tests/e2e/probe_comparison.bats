#!/usr/bin/env bats
# Random programs, with erroneous calls, callbacks, non-local exits and handles that are freed early,
# run bare and monitored. SEEDS='4 5' STEPS=1000 tries others.
# shellcheck disable=SC2154,SC2317

load lib/common
load lib/probe

# The ledger does not say how the failing calls on the communicators named "mishap" count.
without_mishaps() {
    grep -v -e '^mishap|' -e '|0|0|0$'
}

@test "random programs see the same return codes, statuses and data, and their traffic counts" {
    # Other seeds meet faults of the libraries themselves: see "Known faults" in docs/limits.md.
    local seeds='11 12'
    [[ $(mpirun.openmpi --version) != *') 5.'* ]] || seeds='2000 3001'
    check() {
        for seed in ${SEEDS:-$seeds}; do
            echo "seed $seed"
            local ranks=$((2 + seed % 2))
            rm -f expected.* seen.*
            bare "$ranks" generator "$seed" "${STEPS:-250}" mishaps
            cat seen.* >unmonitored
            grep -q 'the handler got error' unmonitored
            grep -q 'status: source' unmonitored
            # The second run is without all that the probe has only for speed.
            for plain in 0 1; do
                rm expected.* seen.*
                MPIACCT_PLAIN=$plain monitor "$mpi" "$ranks" generator "$seed" "${STEPS:-250}" mishaps
                diff unmonitored <(cat seen.*)
                assert_equal "$(last_job Data)" complete
                diff <(expected p2p) <(last peers Src,Dst,Msgs,Bytes)
                diff <(expected op | without_mishaps) \
                    <(last ops Comm,Op,Calls,SentBytes,RecvBytes | without_mishaps)
            done
        done
    }
    under_each_mpi check
}
