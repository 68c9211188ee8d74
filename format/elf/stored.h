/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds a file's .pgometa, and tells whether it still describes that file. */
#ifndef PGOMETA_ELF_STORED_H
#define PGOMETA_ELF_STORED_H

#include "codec/meta.h"
#include "elf/object.h"

/* What a .pgometa for `obj` must state. Hashing reads the whole map and all the code. */
bool pgo_identity_of(struct pgo_object *obj, bool with_hashes, struct pgo_identity *ret,
		     struct pgo_error *err);

enum pgo_stored {
	PGO_STORED_ABSENT,
	PGO_STORED_CURRENT,
	/* For these two, *err says what is wrong. */
	PGO_STORED_OUTDATED,
	PGO_STORED_UNREADABLE
};

/*
 * Compares the sizes and the build ID, or if `thorough` the sizes, checksum and hashes. What
 * stripping took away, be it the map or a debug file's code, is not missed. A file that BOLT
 * has rewritten counts as current, since its map still describes the link's output.
 */
enum pgo_stored pgo_stored_open(struct pgo_object *obj, bool thorough, struct pgo_meta *ret,
				struct pgo_error *err);

#endif
