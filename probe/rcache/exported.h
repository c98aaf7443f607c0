/* The functions that stand in for UCX's own. The file "exports" lists them for the linker. */
#pragma once

#include "probe/rcache/abi.h"

#pragma GCC visibility push(default)

ucx_init ucp_init_version;
ucx_create ucs_rcache_create;
ucx_destroy ucs_rcache_destroy;
ucx_get ucs_rcache_get;
ucx_lookup ucs_pgtable_lookup;

#pragma GCC visibility pop
