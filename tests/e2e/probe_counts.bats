#!/usr/bin/env bats
# The probe's figures, for programs whose traffic is known, under each MPI.
# shellcheck disable=SC2154,SC2317

load lib/common
load lib/probe

@test "random programs get the figures that they work out themselves" {
    check() {
        for seed in ${SEEDS:-1 2 3}; do
            echo "seed $seed"
            rm -f expected.*
            monitor "$mpi" $((3 + seed % 3)) generator "$seed" "${STEPS:-100}"
            assert_equal "$(last_job Data)" complete
            diff <(expected op | grep -v '|0|0|0$') <(last ops Comm,Op,Calls,SentBytes,RecvBytes)
            diff <(expected classes) <(last comms Comm,Size,O2ABytes,A2OBytes,A2ABytes)
            diff <(expected p2p) <(last peers Src,Dst,Msgs,Bytes)
            diff <(expected rma) <(last peers Src,Dst,Msgs,Bytes --rma)
            (($(expected op | wc -l) > 50))
        done
    }
    under_each_mpi check
}

@test "a ring has the same figures in C, C++ and Fortran's three bindings" {
    check() {
        for binding in c cxx fortran-header fortran-module fortran-f08; do
            echo "in $binding"
            monitor "$mpi" 2 "ring-$binding"
            assert_equal "$(last ops Comm,Op,Calls,SentBytes,RecvBytes)" "\
MPI_COMM_WORLD|MPI_Comm_dup|2|0|0
ring|MPI_Allreduce|20|240|240
ring|MPI_Comm_free|2|0|0
ring|MPI_Irecv|20|0|2000
ring|MPI_Send|20|2000|0
ring|MPI_Wait|20|0|0"
        done
    }
    under_each_mpi check
}

@test "a message above 2 GiB has its exact size, also through MPI_Send_c" {
    check() {
        monitor "$mpi" 2 huge_message
        assert_equal "$(last ops Op,SentBytes,RecvBytes)" "\
MPI_Recv|0|$((2 ** 31 + 8))
MPI_Send|$((2 ** 31 + 8))|0"
    }
    under_each_mpi check
}

@test "arguments that MPI ignores are never read" {
    check() {
        monitor "$mpi" 2 ignored_arguments
        assert_equal "$(last ops Op,SentBytes,RecvBytes)" "\
MPI_Allgatherv|40|80
MPI_Allgather|40|80
MPI_Alltoallv|80|80
MPI_Alltoallw|80|80
MPI_Alltoall|80|80
MPI_Gatherv|40|40
MPI_Gather|40|40
MPI_Reduce|40|20
MPI_Scatterv|40|40
MPI_Scatter|40|40"
    }
    under_each_mpi check
}

@test "threads lose no count" {
    check() {
        local messages=$((3 * 4 * 20020))
        monitor "$mpi" 1 threads
        assert_equal "$(last_job Data,P2PMsgs,P2PBytes)" "complete|$messages|$((8 * messages))"
        assert_equal "$(last ranks P2PRecvBytes)" $((8 * messages))
        assert_equal "$(last ops Op,Calls --comm=MPI_COMM_WORLD)" "\
MPI_Irecv|240000
MPI_Send|240000
MPI_Wait|240000"
    }
    under_each_mpi check
}

@test "handles that are freed and reused leave no stale size, name or peer" {
    check() {
        run -0 monitor "$mpi" 3 reused_handles
        assert_contains "$output" comm
        [[ $mpi != mpich ]] || assert_contains "$output" "comm type"
        assert_equal "$(last peers Src,Dst,Msgs,Bytes --comm=first)" "0|1|3001|30010"
        assert_equal "$(last peers Src,Dst,Msgs,Bytes --comm=second)" "0|2|3001|90030"
        assert_equal "$(last ranks Rank,RecvBytes | xargs)" "0|0 1|30010 2|90030"
    }
    under_each_mpi check
}

@test "a buffered send that is started again while on its way counts each time" {
    check() {
        monitor "$mpi" 2 restarted
        assert_equal "$(last peers Src,Dst,Msgs,Bytes)" "0|1|20|1500000"
    }
    under_each_mpi check
}

@test "an intercommunicator of unequal groups and a graph have the right world ranks" {
    check() {
        monitor "$mpi" 4 topologies
        assert_equal "$(last peers Src,Dst,Bytes | xargs)" "3|0|30 3|1|20 3|2|10"
        assert_equal "$(last comms Comm,Kind,Members,CollBytes,A2OBytes,A2ABytes | grep -E '^(bridge|star)')" "\
bridge|inter|0-3|300|300|0
star|intra|0-3|6000|0|6000"
        assert_equal "$(last ranks Rank,CollBytes | xargs)" "0|1100 1|1100 2|1100 3|3000"
    }
    under_each_mpi check
}

@test "MPI-IO is calls and time, and none of its inner messages count" {
    check() {
        monitor "$mpi" 2 file_io
        assert_equal "$(stat -c %s numbers)" 8000
        assert_equal "$(last_job P2PMsgs,P2PBytes,CollCalls,CollBytes)" "0|0|0|0"
        assert_equal "$(last ops Comm,Class,Calls | uniq -c | xargs)" "5 MPI_COMM_WORLD|io|2"
        holds "$(last_job MPITime) > 0"
        rm numbers
    }
    under_each_mpi check
}

@test "a partitioned message counts at each start, and MPI_Isendrecv never has a wrong size" {
    check() {
        has_mpi_4 || return 0
        monitor "$mpi" 2 newer_calls
        assert_equal "$(last_job P2PMsgs,P2PBytes)" "5|1280"
        # MPICH does not say what MPI_Isendrecv received.
        assert_equal "$(last ops Op,SentBytes,RecvBytes | grep -v '|0|0$')" "\
MPI_Isendrecv|80|$([[ $mpi == mpich ]] || echo 80)
MPI_Precv_init|0|1200
MPI_Psend_init|1200|0"
    }
    under_each_mpi check
}

@test "MPI_Pcontrol pauses counting, and a program reads its counters, or runs without" {
    check() {
        run -0 monitor "$mpi" 3 own_counters
        assert_equal "$output" "0: 2 400, 2 40, 2 4"
        assert_equal "$(last_job P2PMsgs,CollCalls)" "30000|18"
        run -0 bare 3 own_counters
        assert_equal "$output" "-1: 0 0, 0 0, 0 0"
    }
    under_each_mpi check
}

@test "time in MPI_Wait goes to the request's communicator" {
    check() {
        monitor "$mpi" 2 late_message
        holds "$(last ops Op,Time --comm=late | sed -n 's/^MPI_Wait|//p') > 0.25"
        holds "$(last ops Op,Time --comm=early | sed -n 's/^MPI_Wait|//p') < 0.25"
    }
    under_each_mpi check
}

@test "one long wait among very many fast calls is in their time, which is marked as an estimate" {
    check() {
        run -0 monitor "$mpi" 1 rare_wait 200000 50
        assert_equal "$(last ops Op,Calls)" "MPI_Wait|200001"
        holds "$(last ops Time) > 0.8 * $output && $(last_job SampledTime) > 0"
        assert_contains "$(mpiacct ops -j last -n -o Time 2>/dev/null)" "~"
    }
    under_each_mpi check
}

@test "past the memory cap, detail folds into the overflow row and totals stay exact" {
    check() {
        printf 'ProbeMemory=1M\nDatabase=%s\n' "$PWD/capped.db" >capped.conf
        export MPIACCT_CONF=$PWD/capped.conf
        run -0 monitor "$mpi" 1 many_comms keep 2000
        holds "${output% *} <= 1024"
        assert_equal "$(last_job P2PMsgs,P2PBytes)" "2000|16000"
        assert_contains "$(last_job Reason)" "memory cap"
        holds "$(last comms Kind,P2PMsgs | sed -n 's/^overflow|//p') > 1000"
    }
    under_each_mpi check
}

@test "a million communicators that are made and freed take no more room than a thousand" {
    # Open MPI 5 would give up the core in each MPI_Comm_dup, which takes an hour on a busy machine.
    export OMPI_MCA_mpi_yield_when_idle=0
    check() {
        read -r few_dump few_heap <<<"$(monitor "$mpi" 1 many_comms free 1000)"
        read -r dump heap <<<"$(monitor "$mpi" 1 many_comms free 1000000)"
        holds "$dump == $few_dump && $dump > 0 && $heap < $few_heap + 256"
        assert_equal "$(last_job Data,P2PMsgs)" "complete|1000000"
    }
    under_each_mpi check
}
