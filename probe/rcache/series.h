/* A cache's figures over time, in bounded space. One thread at a time may call these. */
#pragma once

#include "common/dump/rcache.h"

/* Gives a new record its series. Records get theirs in order. */
void series_start(struct rcache_dump *dump, struct rcache_dump_cache *cache, uint64_t now_ms);

/* Closes each interval that has ended by now with the cache's present figures. */
void series_advance(struct rcache_dump *dump, struct rcache_dump_cache *cache, uint64_t now_ms);
