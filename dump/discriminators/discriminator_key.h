/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder finds the blocks that a sample profile cannot tell apart. Start here.
 * discriminator_fields.h then counts the use of each field, and discriminator_sharing.h finds the
 * blocks that share a key.
 *
 * A sample profile files an instruction under a key: its function, the inlined calls that lead to
 * it, its line and its discriminator. Neither the file nor the column is part of it.
 */
#ifndef PGOMETA_DISCRIMINATORS_DISCRIMINATOR_KEY_H
#define PGOMETA_DISCRIMINATORS_DISCRIMINATOR_KEY_H

#include "base/map.h"
#include "base/names.h"
#include "binary/source_map.h"

struct profile_key {
	uint32_t context; /* a number for the function and the inlined calls */
	uint32_t line;
	/*
	 * The fields, base first from the top, so that keys which a later pass parts sort together.
	 */
	uint32_t fields;
};

/* Set `encoding` and leave the rest zeroed. */
struct discriminator_keys {
	enum pgo_discriminator_encoding encoding;
	struct pgo_names functions;
	struct pgo_map context_of_scope, contexts;
};

/* Only flow-sensitive discriminators have more than the base. */
static inline size_t passes_of(enum pgo_discriminator_encoding encoding)
{
	return encoding == PGO_ENCODING_FS ? PGO_FS_PASS_COUNT : 1;
}

struct profile_key discriminator_key_of_row(struct discriminator_keys *keys,
					    const struct source_row *row);
/* The key's fields as they stood after `pass`. */
uint32_t discriminator_key_fields_after(const struct discriminator_keys *keys,
					struct profile_key key, enum pgo_fs_pass pass);
void discriminator_keys_deinit(struct discriminator_keys *keys);

#endif
