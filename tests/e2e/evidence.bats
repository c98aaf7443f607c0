#!/usr/bin/env bats
# The efficiencies, and what the kernel says of each rank, on one machine.

load lib/common
load lib/frozen
load lib/output
load lib/probe

stored() {
    sqlite3 -readonly -separator ' ' "$XDG_DATA_HOME/mpiacct/mpiacct.db" "$1"
}

# assert_efficiencies "PARALLEL|BALANCE|COMM" TOLERANCE FILE...: each file is one run, with a line
# of rank, useful time and length for each rank.
assert_efficiencies() {
    local expected i
    read -ra expected < <(awk '
        { useful += $2; ranks[FILENAME]++ }
        $2 > most[FILENAME] { most[FILENAME] = $2 }
        $3 > longest[FILENAME] { longest[FILENAME] = $3 }
        END {
            for (run in ranks) { peak += ranks[run] * most[run]; all += ranks[run] * longest[run] }
            print 100 * useful / all, 100 * useful / peak, 100 * peak / all
        }' "${@:3}")
    for i in 0 1 2; do
        holds "($(cut -d '|' -f $((i + 1)) <<<"$1") - ${expected[i]}) ^ 2 <= $2 ^ 2"
    done
}

@test "the efficiencies of runs, of a job and of the site are those that the program measures" {
    monitor openmpi 4 evidence uneven >uneven.txt
    assert_efficiencies "$(last_job ParallelEff,LoadBalance,CommEff)" 2 uneven.txt

    # shellcheck disable=SC2016
    mpiacct run -- sh -c 'mpirun.mpich -n 2 "$0" moving >moving; mpirun.mpich -n 3 "$0" tail >tail' \
        "$PROGRAMS/evidence.mpich"
    assert_efficiencies "$(last_job ParallelEff,LoadBalance,CommEff)" 2 moving tail
    assert_efficiencies "$(mpiacct site -nP -o ParallelEff,LoadBalance,CommEff)" 2 uneven.txt moving tail
    assert_efficiencies "$(stored "SELECT parallel_eff || '|' || load_balance || '|' || comm_eff
                                   FROM v1_steps ORDER BY step_key LIMIT 1")" 2 uneven.txt

    run -0 mpiacct show -j last
    [[ ${lines[1]} =~ ^\ \ Allocation\ +([0-9]+)%\ useful\ work,\ ([0-9]+)%\ imbalance,\ ([0-9]+)%\ communication$ ]]
    assert_equal $((BASH_REMATCH[1] + BASH_REMATCH[2] + BASH_REMATCH[3])) 100
    holds "(${BASH_REMATCH[1]} - $(last_job ParallelEff)) ^ 2 <= 0.25"
    assert_fits "$output" 80

    # Rank 1 works on alone for 0.8 s, while the others wait in MPI_Finalize.
    local rank stretch
    read -r rank stretch < <(stored 'SELECT serial_rank, stretch_time FROM world_phases
                                     JOIN world ON world.id = world WHERE size = 3')
    assert_equal "$rank" 1
    holds "$stretch >= 0.6 && $stretch <= $(awk '$1 == 1 { print $3 }' tail)"
}

@test "jobs of format 1 have the efficiencies of their ranks' times, and no evidence of the kernel's" {
    unpack 1
    mpiacct ranks --db mpiacct.db -j 1 -nP -o Rank,RankTime,MPITime | awk -F '|' '{ print $1, $2 - $3, $2 }' >ranks.txt
    load_bundles new.db
    for database in mpiacct.db new.db; do
        assert_efficiencies "$(mpiacct --db $database -j 1 -XnP -o ParallelEff,LoadBalance,CommEff)" 0.01 ranks.txt
        assert_equal "$(mpiacct --db $database -j 1 -XnP -o JobID,WireBytes,Transport,TotalCPU,MaxRSS)" "1||||"
        assert_equal "$(mpiacct ranks --db $database -j 1 -nP -o CPUWait,CPUs,Threads | uniq)" "||"
    done
    sqlite3 mpiacct.db 'DELETE FROM bundle_data'
    assert_equal "$(mpiacct --db mpiacct.db -j 1 -XnP -o JobID,ParallelEff,LoadBalance,CommEff)" "1|||"
}

@test "six threads on one CPU show in their CPU time, their wait, their CPUs and their number" {
    local cpu rank total wait cpus threads busy rss time
    cpu=$(sed -n 's/^Cpus_allowed_list:\t\([0-9]*\).*/\1/p' /proc/self/status)
    monitor openmpi 2 evidence crowd "$cpu"
    mpiacct ranks -n --csv -o Rank,TotalCPU,CPUWait,CPUs,Threads,BusyThreads,MaxRSS,RankTime | tr , '|' >ranks.txt
    assert_equal "$(wc -l <ranks.txt)" 2
    while IFS='|' read -r rank total wait cpus threads busy rss time; do
        assert_equal "$cpus $busy" "$cpu 3"
        # The last of a rank's threads to finish has waited for the 0.4 s of the other two.
        holds "$total >= 0.6 && $wait >= 0.35 && $wait <= $time + 0.1 && $threads >= 3"
        holds "($rss >= 200 * 2 ^ 20) == ($rank == 1) && $rss < 300 * 2 ^ 20"
    done <ranks.txt
    holds "($(mpiacct -Xn -j last --csv -o TotalCPU) - $(cut -d '|' -f 2 ranks.txt | paste -sd - -)) ^ 2 < 1e-6"
    assert_equal "$(mpiacct -Xn -j last --csv -o MaxRSS)" "$(tail -n 1 ranks.txt | cut -d '|' -f 7)"
    assert_equal "$(stored 'SELECT crowded_cpus, crowded_ranks, crowded_threads FROM part_usage')" "$cpu 0-1 6"
}

@test "Transport tells shared memory from TCP within a node, and neither is on the wire" {
    check() {
        monitor "$mpi" 2 evidence reduce 5 100000
        assert_equal "$(last_job Transport,WireBytes,WireShared)" "shm|0|no"
        OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo UCX_TLS=self,tcp UCX_NET_DEVICES=lo \
            MPIR_CVAR_NOLOCAL=1 monitor "$mpi" 2 evidence reduce 5 8
        assert_equal "$(last_job Transport,WireBytes)" "tcp|0"
    }
    under_each_mpi check
}

# shellcheck disable=SC2016
@test "settings are recorded, and keys, secrets and the launcher's own are nowhere" {
    OMP_WAIT_POLICY=passive FI_PROVIDER=$'tcp\nUCX_FORGED=1' I_MPI_AUTH_METHOD=hush1 \
        FI_PSM2_UUID=hush2 UCX_my_Key=hush3 MPICH_PROXY=https://me:hush4@host OTHER=hush5 \
        mpiacct run -- sh -c '"$@" && cp "$MPIACCT_DUMP_DIR"/*.usage .' sh \
        mpirun.openmpi -n 2 "$PROGRAMS/evidence.openmpi" reduce 1 8
    run -0 last_job Settings
    assert_contains "$output" "FI_PROVIDER=tcp UCX_FORGED=1 "
    assert_contains "$output" " OMPI_MCA_btl=self,vader "
    assert_contains "$output" " OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive UCX_TLS=self,sm"
    assert_equal "$(stored "SELECT count(*) FROM world_setting WHERE name = 'UCX_FORGED'")" 0
    assert_lacks "$(strings ./*.usage)" hush
    assert_lacks "$(strings ./*.usage)" precondition_transports
}
