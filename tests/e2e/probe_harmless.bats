#!/usr/bin/env bats
# Programs run as they would without the probe, whatever they do.
# shellcheck disable=SC2016,SC2154,SC2317

load lib/common
load lib/probe

@test "signals, descriptors, errno, errors, names, output and exit status are as without the probe" {
    # Or else a thread of UCX's opens and closes a socket while the program starts.
    export UCX_VFS_ENABLE=n
    check() {
        run -42 --separate-stderr bare 1 observer
        local unmonitored=$output
        assert_contains "$output" $'a wrong rank is refused\na wrong type is refused'
        run -42 --separate-stderr monitor "$mpi" 1 observer
        # An MPI may leave an error of its own there, which any later look-up clears.
        [[ $output == "$unmonitored" ]] || assert_equal "$output" "${unmonitored//a dlerror/no dlerror}"
        assert_equal "$(last_job Data,P2PMsgs)" "complete|300"
    }
    under_each_mpi check
}

@test "children of a rank leave no dump and change no total" {
    check() {
        monitor "$mpi" 2 forks
        assert_equal "$(last_job Data,Coverage)" "complete|2/2"
        assert_equal "$(last ops Op,Calls,SentBytes)" "MPI_Bcast|4|200"
    }
    under_each_mpi check
}

@test "another PMPI tool still works, before the probe or after it, and its own calls do not count" {
    check() {
        for preload in "$PROGRAMS/tool.$mpi:$SHIM" "$SHIM:$PROGRAMS/tool.$mpi"; do
            run -0 mpiacct run -- "mpirun.$mpi" -n 2 env LD_PRELOAD="$preload" "$PROGRAMS/ring-c.$mpi"
            assert_equal "$output" "the tool saw 20 sends"
            assert_equal "$(last_job Data,P2PMsgs,P2PBytes)" "complete|20|2000"
        done
        assert_equal "$(last_job CollCalls)" 20
    }
    under_each_mpi check
}

@test "a rank without the probe hangs nothing, and shows in the coverage" {
    check() {
        # Not "mpirun A : B", on which Debian 13's Open MPI crashes by itself.
        # shellcheck disable=SC2016
        timeout 120 mpiacct run -- "mpirun.$mpi" -n 4 sh -c \
            '[ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" != 3 ] || unset LD_PRELOAD; exec "$0"' "$PROGRAMS/ring-c.$mpi"
        assert_equal "$(last_job Data,Coverage,P2PMsgs)" "partial|3/4|30"
    }
    under_each_mpi check
}

@test "a rank that cannot write a dump, for want of a directory or by ulimit, runs on" {
    check() {
        for obstacle in 'export MPIACCT_DUMP_DIR=/nowhere' 'ulimit -f 64'; do
            UCX_TLS=self,sysv OMPI_MCA_btl=self mpiacct run -- "mpirun.$mpi" -n 1 \
                sh -c "$obstacle; exec $PROGRAMS/ring-c.$mpi"
            assert_equal "$(last_job State,Data,P2PMsgs)" "COMPLETED|none|"
        done
    }
    under_each_mpi check
}

@test "a killed job says where each rank was" {
    check() {
        run ! monitor "$mpi" 4 known_answer kill
        assert_equal "$(last_job Data,P2PBytes)" "partial|4010000"
        assert_equal "$(last ranks Rank,State,LastCall)" "\
0|in MPI|MPI_Barrier
1|outside MPI|MPI_Bcast
2|in MPI|MPI_Barrier
3|in MPI|MPI_Barrier"
    }
    under_each_mpi check
}

@test "a program with sessions is counted, also before MPI_Init, after MPI_Finalize and without them" {
    check() {
        has_mpi_4 || return 0
        run -0 monitor "$mpi" 2 sessions and-init
        assert_equal "$output|$(last_job Data,Coverage,CollCalls,CollBytes)" "sum 8|complete|2/2|6|24"
        run -0 monitor "$mpi" 2 sessions
        assert_equal "$output|$(last_job Data,Coverage,CollCalls,CollBytes)" "sum 8|complete|2/2|6|24"
    }
    under_each_mpi check
}

@test "spawned processes are counted as a world of their own" {
    check() {
        export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
        local unmonitored
        unmonitored=$(bare 1 spawns)
        run -0 monitor "$mpi" 1 spawns
        assert_equal "$output" "$unmonitored"
        # Debian builds MPICH on UCX, where it cannot spawn.
        [[ $mpi == openmpi || $output == spawned ]] || return 0
        assert_equal "$(last_job Ranks,P2PMsgs,P2PBytes)" "3|2|200"
        assert_equal "$(last peers Src,Dst,Bytes)" "0||200"
        assert_contains "$(last_job Reason)" "worlds of their own"
    }
    under_each_mpi check
}
