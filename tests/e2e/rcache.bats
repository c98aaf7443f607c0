#!/usr/bin/env bats
# mpiacct rcache, and the findings, each with a near miss.

load lib/common
load lib/rcache

KIB=1024 MIB=1048576

setup() {
    use_own_database
}

# assert_findings KINDS [TEXT...]: the last job has just these findings, and show has these words.
assert_findings() {
    local part shown
    assert_equal "$(mpiacct show -nP -o Kind | grep ^rcache- | xargs)" "$1"
    assert_equal "$(mpiacct findings -j last -nP -o Kind | grep ^rcache- | sort | xargs)" "$(xargs -n1 <<<"$1" | sort | xargs)"
    shown=$(mpiacct show | tr -s ' \n' ' ')
    for part in "${@:2}"; do assert_contains "$shown" "$part"; done
}

@test "over time, each row has the levels at its end and the events within it" {
    drive clock create 8 0 use 0 32 $MIB 1 tick 1 use 31 1 $MIB 6 use 40 2 $MIB 1 tick 1 \
        unmap 40 2 $MIB tick 1 use 50 1 $MIB 1 tick 1
    assert_equal "$(rcache Interval,Regions,Unreleased,Hits,Misses,HitPct,EvictionRate,Invalidations \
        --by time | head -n 4)" "1|8|0|0|32|0|24|0
1|8|0|6|2|75|2|0
1|8|$((2 * MIB))|0|0||0|0
1|7|0|0|1|0|0|2"
    assert_equal "$(rcache Lifetime,Evictions,EvictionRate)" "4|26|6.5"
}

@test "a long series thins itself and loses no event" {
    drive clock create 0 0 grow 1000 1 $((4 * KIB))
    run -0 rcache Interval,Regions,Misses --by time
    assert_equal "${#lines[@]} ${lines[0]} ${lines[61]} ${lines[62]}" "63 16|16|16 16|992|16 8|1000|8"
}

@test "a node sums its processes, but for the peaks, and --rank and --cache select" {
    # shellcheck disable=SC2016
    mpiacct run -- bash -c 'for n in 0 1 2; do
        PMI_RANK=$n "$0" clock create 0 0 use 0 $((n * 10)) 4096 2 tick 1; done' "$UCX_PROGRAMS/drive"
    assert_equal "$(rcache Rank,State,PeakRegions,Hits | xargs)" "0|empty|| 1|active|10|10 2|active|20|20"
    assert_equal "$(rcache Processes,State,Regions,PeakRegions,Hits,Misses,HitPct --by node)" \
        "3|active|30|20|30|30|50"
    assert_equal "$(rcache Regions,Misses --by time --rank 1 --cache test | head -n 1)" "10|10"
    assert_equal "$(rcache Regions --by size --rank 2)" 20

    run -3 rcache Rank --cache other
    assert_contains "$output" "no figures for that rank or cache"
    run -2 mpiacct rcache --rank first
}

@test "the list and show have the peaks, and a job's row takes the highest" {
    drive create 8 0 use 0 20 $MIB 1 create 0 0 use 0 3 $((4 * MIB)) 1
    assert_equal "$(rcache Cache,PeakRegions | xargs)" "test|9 test#2|3"
    assert_equal "$(mpiacct -XnP -j last -o Rcache,RcacheRegions,RcacheBytes,RcacheEvictions)" \
        "active|9|$((12 * MIB))|12"
    assert_findings rcache-limit "peak 9 regions, 12 MiB"
}

@test "no UCX, an empty cache and rcache not asked for are each said, and none is a zero" {
    OMPI_MCA_pml=ob1 OMPI_MCA_osc=^ucx monitor openmpi 2 rcache_churn
    assert_equal "$(rcache Rank,State,PeakRegions,Hits | xargs)" "0|no UCX|| 1|no UCX||"
    assert_equal "$(mpiacct -XnP -j last -o Rcache,RcacheBytes)" "no UCX|"

    drive create 0 0 destroy
    assert_equal "$(rcache State,PeakRegions,HitPct)" "empty||"
    run -3 mpiacct rcache --by time
    assert_contains "$output" "nothing was registered"

    run -0 mpiacct run --monitor=p2p -- "$UCX_PROGRAMS/drive" create 0 0 use 0 1 4096 1 query
    assert_contains "$output" "-1|-1|-1|-1|-1"
    run -3 mpiacct rcache
    assert_contains "$output" "was not recorded with rcache"
}

@test "thrashing is found where a quarter of the lookups evict" {
    drive create 8 0 use 0 108 $MIB 1 use 107 1 $MIB 292
    assert_findings rcache-thrashing "is thrashing" "evicted 100 regions in" " 400 lookups" UCX_RCACHE_MAX_REGIONS

    drive create 8 0 use 0 108 $MIB 1 use 107 1 $MIB 293
    assert_findings rcache-limit "at or near UCX_RCACHE_MAX_REGIONS"
}

@test "buffers that are freed after one use are found, unless that is rare" {
    drive clock create 0 0 use 0 1000 $MIB 1 unmap 0 1000 $MIB use 0 1 $MIB 1000 tick 10
    assert_findings rcache-invalidations "registered again and again" "lost 1000 regions" UCX_RNDV_THRESH

    drive clock create 0 0 use 0 1000 $MIB 1 unmap 0 1000 $MIB use 0 1 $MIB 1001 tick 10
    assert_findings ""
    drive clock create 0 0 use 0 1000 $MIB 1 unmap 0 1000 $MIB use 0 1 $MIB 1000 tick 11
    assert_findings ""
}

@test "growth without bound is found, but not growth that ends, is small or has a limit" {
    drive clock create 0 0 grow 16 64 $MIB
    assert_findings rcache-growth "grows without bound" "512 MiB halfway to 1 GiB" UCX_RCACHE_MAX_SIZE
    drive clock create 0 0 grow 16 64 $((4 * KIB))
    assert_findings rcache-growth "grows without bound" "512 halfway to 1024 regions" UCX_RCACHE_MAX_REGIONS

    drive clock create 0 0 grow 16 64 $MIB tick 6
    assert_findings ""
    drive clock create 0 0 grow 16 62 $MIB
    assert_findings ""
    drive clock create 2000 0 grow 16 64 $MIB
    assert_findings ""
}

@test "unmapped memory that UCX has not released is found, unless it is little, brief or at the end" {
    drive clock create 0 0 use 0 1000 $((4 * MIB)) 1 unmap 0 1000 $((4 * MIB))
    assert_findings rcache-backlog "kept 3.9 GiB of unmapped regions" UCX_RCACHE_MAX_UNRELEASED
    drive clock create 0 0 use 0 256 $((4 * MIB)) 1 unmap 0 256 $((4 * MIB)) tick 2 use 256 1 $MIB 1 tick 9
    assert_findings rcache-backlog "kept 1 GiB of"

    drive clock create 0 0 use 0 256 $((4 * MIB)) 1 unmap 0 255 $((4 * MIB)) tick 2
    assert_findings ""
    drive clock create 0 0 use 0 256 $((4 * MIB)) 1 unmap 0 256 $((4 * MIB)) use 256 1 $MIB 1 tick 2
    assert_findings ""
    drive clock create 0 0 use 0 256 $((4 * MIB)) 1 tick 9 unmap 0 256 $((4 * MIB)) destroy
    assert_findings ""
}

@test "a cache within a tenth of its limit is found" {
    drive create 100 0 use 0 90 $MIB 1
    assert_findings rcache-limit "held up to 90 regions, and evicts above 100" "Raise UCX_RCACHE_MAX_REGIONS"
    drive create 0 $((100 * MIB)) use 0 90 $MIB 1
    assert_findings rcache-limit "held up to 90 MiB, and evicts above 100 MiB" "Raise UCX_RCACHE_MAX_SIZE"

    drive create 100 $((100 * MIB)) use 0 89 $MIB 1
    assert_findings ""
}

@test "locked memory within a tenth of its limit is found, and so is a failed registration" {
    ulimit -S -l 40
    drive create 0 0 lock $((36 * KIB)) use 0 1 $MIB 1
    assert_equal "$(rcache PeakLocked,PeakPinned,LockLimit)" "$((36 * KIB))|0|$((40 * KIB))"
    assert_findings rcache-lock-limit "36 KiB of the 40 KiB allowed" "ulimit -l" UCX_RCACHE_MAX_SIZE
    drive create 0 0 refuse 1 use 0 1 $MIB 1
    assert_findings rcache-failures "failed to register memory" "It may lock 40 KiB"

    drive create 0 0 lock $((32 * KIB)) use 0 1 $MIB 1
    assert_findings ""
}
