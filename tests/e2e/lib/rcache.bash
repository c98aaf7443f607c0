# For the tests of UCX's registration caches. UCX_RELEASE=1.16.0 puts that one of conda-forge in
# place of the machine's, as tests/rig/ucx-versions.sh does.
# shellcheck disable=SC2034

UCX_PROGRAMS=$BUILD/tests/ucx/${UCX_RELEASE:-system}

# Debian's Open MPI avoids UCX without these.
export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any

# use_conda_ucx VERSION: programs run on that UCX.
use_conda_ucx() {
    local prefix
    prefix=$("$ROOT/tests/rig/ucx.sh" "$1")
    export LD_LIBRARY_PATH=$prefix/lib PATH=$prefix/bin:$PATH
}

ucx_version() {
    ucx_info -v | grep -m 1 -oE '[0-9]+\.[0-9]+\.[0-9]+'
}

# drive ACTION...: runs tests/ucx/drive.c as a job.
drive() {
    timeout 60 mpiacct run -- "$UCX_PROGRAMS/drive" "$@"
}

# rcache FIELDS [OPTION...]: those fields of the last job, exactly.
rcache() {
    mpiacct rcache -nP -o "$@"
}
