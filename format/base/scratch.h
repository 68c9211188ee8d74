/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Private directories for temporary files. */
#ifndef PGOMETA_BASE_SCRATCH_H
#define PGOMETA_BASE_SCRATCH_H

#include <pgometa/error.h>

/* A new directory in TMPDIR whose name starts with `prefix`, or NULL. */
char *pgo_scratch_create(const char *prefix, struct pgo_error *err);
/* Removes it with its files, and frees the name. Accepts NULL. */
void pgo_scratch_destroy(char *directory);

#endif
