# Types the manual's commands on the test cluster, where what they mention exists.

# The jobs 4711 and on, ./app, and files to import.
make_examples() {
    cp "$(program known_answer.openmpi)" app
    cp "$ROOT/tests/data/import/gpcnet/network_test.txt" gpcnet.out
    for rank in 0 1 2 3; do cp "$ROOT/tests/data/import/ompi/enable2.$rank.prof" "run.$rank.prof"; done
    echo 'srun -n4 ./app && srun -n4 ./app && srun -N2 -n2 mpiacct-nettest --time 2' >job.sh
    login sbatch --wait --monitor -N2 -n4 --wrap "$(<job.sh)"
}

# commands_of FILE...: the lines of their sh blocks.
commands_of() {
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$@"
}

command_names() {
    mpiacct --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# headings_of FILE: as a link spells them.
headings_of() {
    sed -n 's/^#\+ //p' "$1" | tr -d ".,'\`" | tr 'A-Z ' 'a-z-'
}

# Those that need what the cluster lacks must at least be understood, and so not exit with 2.
is_understood() {
    local status=0
    login bash -c "$1" </dev/null >output 2>&1 || status=$?
    ((status != 2)) || { cat output && false; }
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
    sudo*) false ;;
    *--live* | *--postgres* | *-N4* | *doctor* | *--comm=halo* | *SLURM_JOB_NODELIST*)
        SLURM_JOB_NODELIST='n[1-2]' is_understood "${line/srun --monitor -N4/srun -N2}"
        ;;
    *) login bash -c "$line" </dev/null >output 2>&1 || { cat output && false; } ;;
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
