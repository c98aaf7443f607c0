# Types the manual's commands on the test cluster, where what they mention exists.

ON_UCX='OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_TLS=self,tcp UCX_PROTO_ENABLE=y'

# The job 4711, ./app, and files to import.
make_examples() {
    local rank samples=$ROOT/tests/data/import
    cp "$(program ring-c.openmpi)" app
    cp "$samples/gpcnet/network_test.txt" slurm-4711.out
    cp "$samples/ucx_perftest/1.13.1-tag_lat.server.txt" server.txt
    cp "$samples/ucx_perftest/1.13.1-tag_lat.txt" client.txt
    for rank in 0 1 2 3; do cp "$samples/ompi/enable2.$rank.prof" "run.$rank.prof"; done
    login sbatch --wait --monitor -N2 -n4 --output job.out --wrap "srun ./app &&
        env $ON_UCX srun -n2 $(program rcache_churn.openmpi) && srun -n2 mpiacct-nettest --time 2" ||
        { cat job.out && false; }
}

# commands_of FILE...: the lines of their sh blocks.
commands_of() {
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$@"
}

command_names() {
    mpiacct --help | sed -n '/^Commands/,/^Examples/s/^  \([a-z]*\) .*/\1/p'
}

# headings_of FILE: as a link spells them.
headings_of() {
    sed -n 's/^#\+ //p' "$1" | tr -d ".,'\`" | tr 'A-Z ' 'a-z-'
}

works() {
    login env SLURM_JOB_NODELIST='n[1-2]' bash -c "$1" </dev/null >output 2>&1 || { cat output && false; }
}

# Those that need what the cluster lacks must at least be understood, and so not exit with 2, or crash.
is_understood() {
    local status=0
    login bash -c "$1" </dev/null >output 2>&1 || status=$?
    ((status != 2 && status < 126)) || { cat output && false; }
}

try_command() {
    local line=${1//\/backup\//$PWD/} unit
    case $line in
    'git clone '* | 'cd '*) ;;
    make | make\ * | 'sudo make '*)
        read -ra words <<<"${line#sudo }"
        [[ ${words[1]:-} != [a-z]* ]] || grep -qE "^(.* )?${words[1]}( .*)?:|^TASKS :=.* ${words[1]}\b" \
            "$ROOT"/{Makefile,mk/*.mk,*/build.mk}
        ;;
    'sudo systemctl enable --now '*)
        unit=${line##* }
        [[ -e $ROOT/packaging/systemd/$unit || -e $ROOT/packaging/systemd/$unit.service ]]
        ;;
    'sudo mpiacct '*) try_command "${line#sudo }" ;;
    sudo*) false ;;
    *'nettest load'*) works "${line/-N4/-N2 -n4} --node-per-rank --time 2" ;;
    *'mpiacct-nettest pair '*) works "$line --iterations 20 --warmup 2" ;;
    *'mpiacct-nettest '*--time\ 5) works "$line --iterations 20 --rings 1" ;;
    *'nettest -j last'*) works "${line/last/4711}" ;;
    *--live* | *--postgres* | *doctor* | *--comm=halo* | 'mpiacct regions '*) is_understood "${line/-N4/-N2}" ;;
    *) works "$line" ;;
    esac
}

# Reads them from standard input.
try_commands() {
    local line failed=0
    while read -r line; do
        rm -f mpiacct.db
        try_command "$line" || { echo "failed: $line" && failed=1; }
    done
    ((failed == 0))
}
