#!/usr/bin/env bats
# Real applications give the same results monitored as bare. Debian builds them on Open MPI.

load lib/common
load lib/probe

# both_ways RESULTS COMMAND...: RESULTS is a function that filters the output.
both_ways() {
    local unmonitored
    unmonitored=$(timeout 300 mpirun.openmpi -n 4 "${@:2}" | "$1")
    [[ -n $unmonitored ]]
    timeout 300 mpiacct run -- mpirun.openmpi -n 4 "${@:2}" >output
    assert_equal "$("$1" <output)" "$unmonitored"
    assert_equal "$(last_job Data,Coverage)" "complete|4/4"
}

@test "LAMMPS" {
    thermodynamics() { sed -n '/Step  *Temp/,/^Loop time/p' | grep -v '^Loop time'; }
    both_ways thermodynamics lmp -in /usr/share/lammps/examples/melt/in.melt -log none
    assert_equal "$(last_job P2PMsgs,P2PBytes)" "8448|120264288"
}

@test "hpcc" {
    verdicts() {
        cat >/dev/null
        grep -E '^(Success|HPL_RnormI|MPIFFT_maxErr|PTRANS_residual|MPIRandomAccess_Errors)=' hpccoutf.txt
        mv hpccoutf.txt report
    }
    sed -E 's/^[0-9]+( +Ns)$/200\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    both_ways verdicts hpcc
    grep -qx Success=1 report
}

@test "Quantum ESPRESSO" {
    energies() { grep -E 'total energy +=|JOB DONE'; }
    both_ways energies pw.x -nk 2 -in "$ROOT/tests/data/apps/silicon.in"
    assert_contains "$(<output)" "JOB DONE"
    holds "$(last comms Comm | wc -l) > 10 && $(last_job CollBytes) > 0"
}

@test "mpi4py" {
    without_time() { sed -E 's/= [0-9.e-]+ seconds//'; }
    both_ways without_time /usr/bin/python3 -m mpi4py.bench ringtest -n 1024 -l 1000
    assert_equal "$(last_job P2PMsgs,P2PBytes)" "4000|4096000"
}
