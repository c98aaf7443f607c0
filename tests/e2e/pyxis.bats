#!/usr/bin/env bats
# A stand-in for pyxis, before and after our plugin. Like pyxis it has --container-image, and changes
# what the task sees in its task_init. Its "image" is a folder, to hide from the task.

load lib/common
load lib/cluster

setup_file() {
    ((EUID == 0)) || return 0
    cluster_start 1
    cp "$CLUSTER/plugstack.conf" "$CLUSTER/ours.conf"
    cc -shared -fPIC -I"$(dirname "$(command -v srun)")/../include" -o "$CLUSTER/pyxis.so" "$ROOT/tests/foreign/pyxis.c"
    echo "required $CLUSTER/pyxis.so" >"$CLUSTER/pyxis.conf"
}

setup() { cluster_enter; }
teardown_file() { cluster_stop; }

last_step() {
    mpiacct -nP -j last -o "$1" | tail -n 1
}

# in_order FIRST SECOND
in_order() {
    cat "$CLUSTER/$1.conf" "$CLUSTER/$2.conf" >"$CLUSTER/plugstack.conf"
    login srun --monitor --mpi=pmi2 -n4 --container-image=/mnt "$(program known_answer.mpich)"
    assert_equal "$(last_step P2PBytes,Reason)" "4010000|"
    login srun --monitor --container-image=/mnt true
    assert_equal "$(last_step Reason)" "no MPI call was seen"
    for hidden in "$CLUSTER/local" "$INSTALLED"; do
        run -7 login srun --monitor --export=NONE --container-image="$hidden" /bin/sh -c 'exit 7'
        assert_contains "$(last_step Reason)" "entries in enroot's mounts.d"
    done
}

@test "before pyxis, a step is counted with the mounts, and runs and says why without" {
    in_order ours pyxis
    assert_contains "$output" "cannot be preloaded"
}

@test "after pyxis too, and the loader has nothing to warn of" {
    in_order pyxis ours
    [[ $output != *"cannot be preloaded"* ]]
}
