/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Filling in a struct pgo_error. Each call yields false, so a failure is one statement. */
#ifndef PGOMETA_BASE_FAIL_H
#define PGOMETA_BASE_FAIL_H

#include <pgometa/error.h>

#include "base/util.h"

void pgo_error_set(struct pgo_error *err, enum pgo_fault fault, const char *format, ...)
	PGO_PRINTF(3, 4) PGO_COLD;
void pgo_error_set_field(struct pgo_error *err, enum pgo_fault fault, uint64_t offset,
			 const char *field, const char *format, ...) PGO_PRINTF(5, 6) PGO_COLD;
void pgo_error_set_errno(struct pgo_error *err, const char *action) PGO_COLD;
/* Puts "CONTEXT: " before the message. */
void pgo_error_prefix(struct pgo_error *err, const char *format, ...) PGO_PRINTF(2, 3) PGO_COLD;

/* These are inline so that compilers and analysers see the constant result. */
PGO_INLINE bool pgo_false(void)
{
	return false;
}

#define pgo_fail(...) (pgo_error_set(__VA_ARGS__), pgo_false())
#define pgo_fail_field(...) (pgo_error_set_field(__VA_ARGS__), pgo_false())
#define pgo_fail_within(...) (pgo_error_prefix(__VA_ARGS__), pgo_false())

/* "ACTION: " and the text of errno. */
PGO_INLINE bool pgo_fail_errno(struct pgo_error *err, const char *action)
{
	pgo_error_set_errno(err, action);
	return false;
}

PGO_INLINE bool pgo_fail_nomem(struct pgo_error *err)
{
	return pgo_fail(err, PGO_E_NOMEM, "out of memory");
}

#endif
