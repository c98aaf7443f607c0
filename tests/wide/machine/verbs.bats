#!/usr/bin/env bats
# UCX's registration cache on real verbs, where a region is memory that the kernel has pinned.

load ../../e2e/lib/common
load guest

MIB=1048576

@test "rcache_churn's buffers are registered once, and the cache holds what the kernel has pinned" {
    # The kernel's own count for each rank, while the cache is still full.
    cc -shared -fPIC -o "$SHARE/pinned.so" -x c - <<<'
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdio.h>
        int MPI_Finalize(void) {
            char line[256];
            long kib;
            for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
                if (sscanf(line, "VmPin: %ld", &kib) == 1)
                    printf("%ld\n", kib * 1024);
            return ((int (*)(void))dlsym(RTLD_NEXT, "MPI_Finalize"))();
        }'
    run -0 --separate-stderr as_alice "${VERBS[@]}" srun --monitor --mpi=pmix -n2 \
        --export="ALL,LD_PRELOAD=/share/pinned.so" "$(shared "$PROGRAMS/rcache_churn.openmpi")"
    local pinned regions bytes peak hits misses
    pinned=$(sort -n <<<"$output")

    run -0 as_alice mpiacct rcache -nP -o Cache,Regions,Bytes,PeakPinned,Hits,Misses
    mapfile -t lines < <(grep -E '^(rxe0|ucp_rcache)\|[1-9]' <<<"$output")
    assert_equal "$(printf '%s\n' "${lines[@]}" | cut -d '|' -f 3 | sort -n)" "$pinned"
    for line in "${lines[@]}"; do
        IFS='|' read -r _ regions bytes peak hits misses <<<"$line"
        assert_equal "$hits $misses" "64 $regions"
        # UCX registers a few buffers of its own in the same cache.
        ((regions >= 32 && peak >= bytes && bytes >= 32 * MIB))
    done
    assert_equal "$(as_alice mpiacct -XnP -j last -o P2PMsgs,P2PBytes)" "96|$((96 * MIB))"
}
