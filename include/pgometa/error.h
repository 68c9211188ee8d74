/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Errors are values: a function that can fail returns false, NULL or PGO_STEP_ERROR and fills the
 * caller's struct pgo_error, which is never NULL. The library never prints or exits.
 */
#ifndef PGOMETA_ERROR_H
#define PGOMETA_ERROR_H

#include <pgometa/types.h>

enum pgo_fault {
	PGO_OK,
	PGO_E_TRUNCATED, /* the data ends inside an item */
	PGO_E_OVERFLOW,	 /* a number does not fit its field */
	PGO_E_VERSION,	 /* the data is newer than this library */
	PGO_E_MALFORMED, /* a value breaks its format's rules */
	PGO_E_FORMAT,	 /* the file is of another kind */
	PGO_E_LIMIT,	 /* the input is past a documented limit */
	PGO_E_NOMEM,
	PGO_E_SYSTEM /* the operating system refused */
};

#define PGO_ERROR_MESSAGE_SIZE 1024

struct pgo_error {
	enum pgo_fault fault;
	/* For an error in a binary field: its static name and its offset in the section. */
	const char *field; /* else NULL */
	uint64_t offset;
	/* The place and the cause, for people. It can quote input, so escape it before showing. */
	char message[PGO_ERROR_MESSAGE_SIZE];
};

#endif
