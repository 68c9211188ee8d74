/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A regular file, mapped read-only. No descriptor stays open. */
#ifndef PGOMETA_BASE_MAPPING_H
#define PGOMETA_BASE_MAPPING_H

#include <pgometa/error.h>

/* Follows symbolic links. */
bool pgo_is_regular_file(const char *path) __attribute__((nonnull));

/* The message does not name the file. */
bool pgo_mapping_open(const char *path, struct pgo_bytes *ret, struct pgo_error *err);
/* Accepts zeroed bytes. */
void pgo_mapping_deinit(struct pgo_bytes *mapping);

#endif
