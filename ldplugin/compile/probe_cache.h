/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps small results between runs, in the user's cache directory. Any failure is only a miss. */
#ifndef PGOMETA_COMPILE_PROBE_CACHE_H
#define PGOMETA_COMPILE_PROBE_CACHE_H

#include "base/util.h"

bool probe_cache_get(uint64_t key, void *ret, size_t size);
void probe_cache_put(uint64_t key, const void *data, size_t size);

#endif
