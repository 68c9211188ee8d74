/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much use each field of a file's discriminators gets. */
#ifndef PGOMETA_DISCRIMINATORS_DISCRIMINATOR_FIELDS_H
#define PGOMETA_DISCRIMINATORS_DISCRIMINATOR_FIELDS_H

#include "binary/instruction.h"
#include "discriminators/discriminator_key.h"

struct field_use {
	const char *name;
	struct pgo_count instructions; /* in which the field is set */
	uint32_t distinct_values;      /* other than 0 */
	uint32_t max_value;
	unsigned width;
	bool hashed;	    /* so the size of a value says nothing */
	uint64_t full_keys; /* the keys for whose copies the field had no values left */
};

#define MAX_DISCRIMINATOR_FIELDS PGO_FS_PASS_COUNT

struct discriminator_fields {
	struct pgo_count instructions, instructions_without_line;
	/* The passes in order, as many as passes_of says, and then the encoding's other fields. */
	struct field_use fields[MAX_DISCRIMINATOR_FIELDS];
	size_t field_count;
};

/* Without a decoder, or the code, instructions are unknown. */
struct discriminator_fields discriminator_fields_count(struct source_map *map,
						       struct discriminator_keys *keys,
						       struct decoder *decoder);

#endif
