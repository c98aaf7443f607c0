#!/usr/bin/env bats
# The page of a real Slurm job of several steps: one that is counted, one that fails without MPI, one
# whose rank 1 pauses the counting, and one that is killed while its ranks wait.

load lib/common
load lib/output
load lib/browser
load lib/cluster

setup_file() {
    cluster_start
    local srun="srun --mpi=pmix -O -n4 --ntasks-per-node=$((4 / CLUSTER_NODES))"
    JOB=$(login sbatch --wait --parsable --monitor -O -N "$CLUSTER_NODES" -n4 -J study --wrap "
        $srun $(program known_answer.openmpi)
        srun -N1 -n1 sh -c 'exit 3'
        $srun $(program findings.openmpi) paused
        $srun -K $(program regions.openmpi) killed
        true")
    export JOB
    wait_for_jobs
    browser_start "$BATS_FILE_TMPDIR"
}

teardown_file() {
    browser_stop
    cluster_stop
}

setup() {
    cluster_enter
    need_browser
}

open_page() {
    login mpiacct html -j "$1" --output page.html
    visit page.html
}

# fact_of_show ID LABEL: what "show" prints beside the label, on one line.
fact_of_show() {
    login mpiacct show -j "$1" | awk -v label="  $2 " '
        /^  [^ ]|^$/ { wanted = index($0, label) == 1 }
        wanted { printf "%s%s", gap, substr($0, 16); gap = " " }'
}

# assert_has_caveat ID LABEL TEXT: "show" has the text beside the label, and the page all of that line.
assert_has_caveat() {
    local fact
    fact=$(fact_of_show "$1" "$2")
    assert_contains "$fact" "$3"
    assert_contains "$(text_of 'header .note')" "$fact"
}

@test "a completed job's page names the steps that failed, and lists each with its state and reason" {
    open_page "$JOB"
    assert_contains "$(text_of 'header .facts')" 'State|COMPLETED|'
    assert_has_caveat "$JOB" 'Failed steps' "$JOB.1 FAILED (3:0), $JOB.3 CANCELLED (0:"
    assert_has_caveat "$JOB" Coverage "partial: step $JOB.3: "
    assert_equal "$(text_of '#steps tbody tr' | cut -d '|' -f 1,3,8,9 | sed 2d)" \
        "$JOB.1|FAILED (3:0)|none|no MPI call was seen
$JOB.batch|COMPLETED|none|no MPI call was seen
$JOB.0|COMPLETED|complete|–
$JOB.2|COMPLETED|complete|the program paused the counting with MPI_Pcontrol"
    assert_equal "$(text_of '#ranks .choice button' | paste -sd '|')" \
        "Run 1: $JOB.0 known_answer.openmpi|Run 2: $JOB.2 findings.openmpi|Run 3: $JOB.3 regions.openmpi"
    assert_equal "$(browser_log browser)" ''
}

@test "the page of a step has the step's state and times, and the devices that nics lists" {
    open_page "$JOB.1"
    assert_equal "$(text_of h1)" "Step $JOB.1 sh"
    assert_contains "$(text_of 'header .facts')" \
        "State|FAILED (3:0)|Start|$(login mpiacct -j "$JOB.1" -n -o Start,Elapsed | awk '{ print $1 "|Elapsed|" $2 }')|"
    assert_contains "$(login mpiacct show -j "$JOB.1" | head -1)" ': FAILED, 00:00:'
    assert_has_caveat "$JOB.1" 'No MPI data' 'no MPI call was seen'
    ((CLUSTER_NODES > 1)) || return 0
    open_page "$JOB.0"
    assert_same "$(text_of '#nics tbody tr' | cut -d '|' -f 1,2 | sort)" "$(login mpiacct nics -j "$JOB.0" -nP -o Node,Device)"
}

@test "a step that paused, or was killed in a call, has show's caveats and calls no rank late" {
    open_page "$JOB.2"
    assert_has_caveat "$JOB.2" Coverage 'paused the counting'
    assert_contains "$(text_of '#ranks')" 'do not tell who waited for whom: ranks paused their counting'
    assert_equal "$(text_of main | grep -oE 'Least in MPI|Straggler|they wait for')" ''
    open_page "$JOB.3"
    assert_has_caveat "$JOB.3" Coverage 'did not reach the end of MPI_Finalize'
    assert_contains "$(text_of '#held')" MPI_Recv
}
