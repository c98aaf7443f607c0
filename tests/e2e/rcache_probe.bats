#!/usr/bin/env bats
# What the probe counts on a real UCX. tests/rig/ucx-versions.sh runs this on every release.

load lib/common
load lib/rcache

# Some tests preload a library ahead of the sanitizer's.
export ASAN_OPTIONS=verify_asan_link_order=0

KIB=1024 MIB=1048576

setup() {
    use_own_database
    [[ -z ${UCX_RELEASE:-} ]] || use_conda_ucx "$UCX_RELEASE"
}

@test "buffers that fit are registered once, and agree with UCX's VFS" {
    run -0 drive create 0 0 use 0 32 $MIB 3 use 32 5 $((8 * KIB)) 1 vfs destroy
    assert_equal "$output" "37|$((32 * MIB + 40 * KIB))"
    assert_equal "$(rcache Regions,Bytes)" "$output"
    assert_equal "$(rcache Cache,State,Hits,Misses,Evictions,Invalidations,RegionLimit,UCX)" \
        "test|active|64|37|0|0||$(ucx_version)"
    assert_equal "$(rcache MinBytes,MaxBytes,Regions,Registrations --by size)" \
        "8192|16383|5|5"$'\n'"$MIB|$((2 * MIB - 1))|32|32"
}

@test "a limit on regions or bytes evicts, and the peak between samples is kept" {
    run -0 drive create 8 0 use 0 32 $MIB 3 vfs destroy
    assert_equal "$(rcache Regions,Bytes)" "$output"
    assert_equal "$(rcache Regions,PeakRegions,PeakBytes,Hits,Misses,Evictions,RegionLimit)" \
        "8|9|$((9 * MIB))|0|96|88|8"

    drive create 0 $((4 * MIB)) use 0 10 $MIB 1 destroy
    assert_equal "$(rcache Bytes,PeakBytes,Evictions,ByteLimit)" "$((4 * MIB))|$((5 * MIB))|6|$((4 * MIB))"
}

@test "unmapping and merging invalidate, and what is unmapped is unreleased until the next miss" {
    run -0 drive create 0 0 use 0 10 $MIB 1 unmap 0 4 $MIB use 9 1 $((2 * MIB)) 1 vfs destroy
    assert_equal "$output" "6|$((7 * MIB))"
    assert_equal "$(rcache Regions,Bytes,Misses,Evictions,Invalidations,Unreleased,PeakUnreleased)" \
        "$output|11|0|5|0|$((4 * MIB))"
}

@test "a registration that fails is a miss and a failure, and holds nothing" {
    drive create 0 0 use 0 2 $MIB 1 refuse 1 use 2 3 $MIB 1 destroy
    assert_equal "$(rcache Regions,PeakBytes,Misses,Failures)" "2|$((2 * MIB))|5|3"
}

@test "the header's call gives the present figures, and fails without the probe or a cache" {
    run -0 drive query create 8 0 use 0 10 $MIB 1 query destroy query
    assert_equal "${lines[*]}" "-1|-1|-1|-1|-1 0|8|$((8 * MIB))|10|2 0|0|0|10|2"
    assert_equal "$("$UCX_PROGRAMS/drive" create 0 0 use 0 1 $MIB 1 query)" "-1|-1|-1|-1|-1"
}

@test "a cache that registers through another keeps its own counts" {
    run -0 drive create 4 0 stack 8 use 0 10 $MIB 1 use 9 1 $MIB 3 query
    assert_equal "$(rcache Cache,Regions,Hits,Misses,Evictions,Invalidations | xargs)" \
        "test|4|0|10|6|0 ucp_rcache|8|3|10|2|0"
    # Only up to 1.15 do UCX's own caches lie so, and hold the same memory.
    [[ $(ucx_version) != 1.1[345].* ]] || assert_equal "$output" "0|8|$((8 * MIB))|20|8"
}

@test "a forked child changes nothing of its parent's" {
    drive create 0 0 use 0 4 $MIB 2 fork 2 20 $MIB 2 destroy
    assert_equal "$(rcache Regions,PeakRegions,Hits,Misses)" "4|4|4|4"
}

@test "an unknown release is sampled through the VFS, and its events are unknown" {
    LD_PRELOAD=$UCX_PROGRAMS/future.so run -0 drive clock create 8 0 use 0 32 $((64 * KIB)) 3 \
        unmap 31 1 $((64 * KIB)) tick 1 vfs query destroy
    assert_equal "${lines[*]}" "8|$((512 * KIB)) 0|8|$((512 * KIB))|-1|-1"
    assert_equal "$(rcache State,UCX,PeakRegions,Bytes,RegionLimit,PeakQueued,Hits,Misses,Evictions)" \
        "sampled|1.99.0|8|$((512 * KIB))|8|1|||"
    assert_equal "$(rcache MinBytes,MaxBytes,Regions,Registrations --by size)" "65536|131071|8|"
    run -0 mpiacct rcache
    assert_contains "$output" "~8"
    assert_contains "$output" "UCX 1.99.0 is not a tested release"
}

@test "an unknown release that is killed before its first sample is unavailable, not empty" {
    LD_PRELOAD=$UCX_PROGRAMS/future.so run -137 drive clock create 0 0 use 0 4 $MIB 1 signal 9
    assert_equal "$(rcache State,PeakRegions)" "unavailable|"
}

@test "libucp's hits and misses are counted, inlined or not" {
    UCX_PROTO_ENABLE=y monitor openmpi 2 rcache_churn
    assert_equal "$(rcache Cache,Regions,Bytes,Hits,Misses,Evictions --rank 0)" \
        "ucp_rcache|32|$((32 * MIB))|64|32|0"
    local hits='~64'
    [[ $(ucx_version) != 1.13.* ]] || hits=64
    assert_equal "$(mpiacct rcache -n -o Hits --rank 0 | xargs)" "$hits"
}

@test "MPICH is counted too, with UCX's limit where that release obeys it" {
    local expected="8|9|0|96|88"
    [[ $(ucx_version) != 1.1[345].* ]] || expected="32|32|64|32|0"
    [[ -e $PROGRAMS/rcache_churn.mpich ]] || skip "MPICH is not installed"

    UCX_PROTO_ENABLE=y UCX_RCACHE_MAX_REGIONS=8 monitor mpich 2 rcache_churn
    assert_equal "$(rcache Regions,PeakRegions,Hits,Misses,Evictions --rank 0)" "$expected"
}

@test "without UCX's memory hooks there is no cache, and no hit ratio" {
    UCX_MEM_EVENTS=no timeout 60 mpiacct run -- ucx_perftest -l -t tag_bw -s $MIB -n 10
    assert_equal "$(rcache State,UCX,PeakRegions,Hits,HitPct)" "no cache|$(ucx_version)|||"
    assert_contains "$(mpiacct rcache 2>&1)" "memory hooks"
    for mpi in openmpi mpich; do
        UCX_MEM_EVENTS=no monitor "$mpi" 2 rcache_churn
        assert_equal "$(rcache State,HitPct | xargs)" "no cache| no cache|"
    done
}

@test "a buffer of which only the beginning is registered is no hit" {
    UCX_PROTO_ENABLE=y monitor openmpi 2 rcache_overlap
    assert_equal "$(rcache Regions,Hits,Misses,Evictions,Invalidations --rank 0)" "1|1|2|0|1"
}

@test "a UCX that is loaded late and locally, and then unloaded, is found and does no harm" {
    timeout 60 mpiacct run -- /usr/bin/python3 -c '
import _ctypes, ctypes
ucp = ctypes.CDLL("libucp.so.0", ctypes.RTLD_LOCAL)
context, tag_feature = ctypes.c_void_p(), (ctypes.c_uint64 * 32)(1, 1)
assert ucp.ucp_init_version(1, 13, tag_feature, None, ctypes.byref(context)) & 255 == 0
ucp.ucp_cleanup(context)
_ctypes.dlclose(ucp._handle)'
    assert_equal "$(rcache Cache,State,UCX)" "ucp_rcache|empty|$(ucx_version)"
}

@test "MPI runs as usual on an unknown release" {
    LD_PRELOAD=$UCX_PROGRAMS/future.so UCX_PROTO_ENABLE=y monitor openmpi 2 rcache_churn
    assert_equal "$(rcache State,Regions,Bytes,Hits --rank 0)" "sampled|32|$((32 * MIB))|"
}
