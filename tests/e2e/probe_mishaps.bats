#!/usr/bin/env bats
# Valid programs with rare habits, which the probe must neither change nor miscount.
# shellcheck disable=SC2154,SC2317

load lib/common
load lib/probe

@test "a truncation error reaches the program as it does unmonitored" {
    check() {
        local unmonitored
        unmonitored=$(bare 2 mishaps truncated)
        [[ $unmonitored == "error class "[1-9]* ]]
        assert_equal "$(monitor "$mpi" 2 mishaps truncated)" "$unmonitored"
    }
    under_each_mpi check
}

@test "calls count after an exception or a longjmp, on another user-level thread, and if interrupted" {
    check() {
        for program in 'mishaps thrown' 'unnested longjmp' 'unnested fibers' 'unnested start'; do
            echo "$program"
            monitor "$mpi" 2 "${program% *}" "${program#* }"
            assert_equal "$(last_job Data,P2PMsgs,P2PBytes)" "complete|1010|4040"
            assert_equal "$(last ranks Rank,P2PRecvBytes | xargs)" "0|0 1|4040"
        done
    }
    under_each_mpi check
}

@test "the calls of callbacks count, also in MPI_Finalize and as a tail call" {
    check() {
        monitor "$mpi" 2 mishaps callback
        assert_equal "$(last_job Data,P2PMsgs)" "complete|14"
        monitor "$mpi" 2 unnested tail-call
        assert_equal "$(last ops Op,Calls | xargs)" "MPI_Barrier|2 MPI_Comm_dup|2 MPI_Comm_free|2"
    }
    under_each_mpi check
}

@test "a tool's own calls do not count, before the probe or after it, nor those of Darshan's kind" {
    check() {
        local tool=$PROGRAMS/tool.$mpi deep=$PROGRAMS/deep_tool.$mpi
        for preload in "$tool:$SHIM" "$deep:$SHIM" "$SHIM:$deep"; do
            echo "$preload"
            run -0 timeout 120 mpiacct run -- "mpirun.$mpi" -n 2 env LD_PRELOAD="$preload" "$PROGRAMS/ring-c.$mpi"
            assert_contains "$output" "the tool saw 2"
            assert_equal "$(last_job Data,P2PMsgs,CollCalls)" "complete|20|20"
        done
    }
    under_each_mpi check
}

@test "a datatype that another thread frees during the send keeps its size" {
    check() {
        monitor "$mpi" 1 freed_type
        assert_equal "$(last_job Data,P2PMsgs,P2PBytes)" "complete|20|2000"
    }
    under_each_mpi check
}

@test "a communicator keeps its row while it is being freed, and if that never returns" {
    check() {
        monitor "$mpi" 2 habits used-while-freed
        assert_equal "$(last ops Op,Comm,Calls | grep -v Comm_ | xargs)" "MPI_Allreduce|world/dup#1|2 \
MPI_Allreduce|world/dup#2|2 MPI_Barrier|world/dup#1|2 MPI_Barrier|world/dup#2|2"
        monitor "$mpi" 2 habits free-abandoned
        assert_equal "$(last ops Op,Comm,Calls)" "MPI_Barrier|MPI_COMM_WORLD|4"
    }
    under_each_mpi check
}

@test "requests that share a handle keep their communicators, also after a receive has had it" {
    check() {
        monitor "$mpi" 2 habits message-from-nobody
        assert_equal "$(last ops Op,Comm,Calls | grep Wait | xargs)" \
            "MPI_Wait|MPI_COMM_WORLD|20 MPI_Wait|world/dup#1|20"
    }
    under_each_mpi check
}

@test "a read from a file counts whatever its status held before" {
    check() {
        monitor "$mpi" 2 habits dirty-status
        assert_equal "$(last ops Op,ReadBytes | grep -v '|0$' | xargs)" \
            "MPI_File_iread|240 MPI_File_read_all_end|160 MPI_File_read|80"
    }
    under_each_mpi check
}

# connects_once MPI
connects_once() {
    export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
    run -0 --separate-stderr monitor "$1" 2 connects
    [[ $1 == openmpi || $output != "no ports" ]] || skip "this MPICH has no ports, as when it is built on UCX"
    assert_equal "$output" connected
    assert_equal "$(last comms Kind,Members,P2PBytes | grep '^inter')" "inter|0-1|40"
    assert_equal "$(last peers Src,Dst,Bytes)" "1|0|40"
}

@test "a connect and its accept make one communicator under Open MPI" {
    connects_once openmpi
}

@test "a connect and its accept make one communicator under MPICH" {
    connects_once mpich
}

@test "more requests than the cap has room for stay within it, and lose no message" {
    check() {
        # MPICH itself has no room for more than 2^18.
        local count=1000000 cap_kib=$((16 << 10)) unmonitored
        if [[ $mpi == mpich ]]; then
            count=250000 cap_kib=$((4 << 10))
            printf 'ProbeMemory=4M\nDatabase=%s\n' "$PWD/capped.db" >capped.conf
            local -x MPIACCT_CONF=$PWD/capped.conf
        fi
        unmonitored=$(bare 1 many_requests "$count" all)
        run -0 monitor "$mpi" 1 many_requests "$count" each
        holds "${output% *} - ${unmonitored% *} <= $cap_kib"
        assert_equal "$(last ranks P2PMsgs,P2PRecvBytes)" "$count|$((4 * count))"
        run -0 monitor "$mpi" 1 many_requests "$count" all
        holds "${output% *} - ${unmonitored% *} <= $cap_kib"
        assert_equal "$(last ranks P2PMsgs,P2PRecvBytes)" "$count|"
        assert_contains "$(last_job Reason)" "raise ProbeMemory"
    }
    under_each_mpi check
}

@test "the working memory for a long array of requests is given back" {
    check() {
        # Its statuses alone take 60,000 x 20 B.
        holds "$(monitor "$mpi" 1 started_requests) < 1000"
    }
    under_each_mpi check
}

@test "under ulimit -v the probe takes only a few MiB of address space, and still counts" {
    check() {
        # Without arenas of 64 MiB for its threads, a program's peak is the same in every run.
        local limited="ulimit -v 1000000; MALLOC_ARENA_MAX=1 exec $PROGRAMS/many_requests.$mpi 100 all" unmonitored
        unmonitored=$(timeout 120 "mpirun.$mpi" -n 1 sh -c "$limited")
        run -0 timeout 120 mpiacct run -- "mpirun.$mpi" -n 1 sh -c "$limited"
        holds "${output#* } - ${unmonitored#* } < 10 * 1024"
        assert_equal "$(last_job Data,P2PMsgs)" "complete|100"
    }
    under_each_mpi check
}
