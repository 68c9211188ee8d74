/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Recognises the inputs' records in the output, where they differ only in their addresses, so that
 * they need not be decoded again. A record that is missed here is simply decoded.
 */
#ifndef PGOMETA_MERGE_KNOWN_RECORDS_H
#define PGOMETA_MERGE_KNOWN_RECORDS_H

#include "merge/input.h"

/* A hash of the first bytes after a record's first address; 0 if the bytes are too few. */
uint32_t merge_outline_key(struct pgo_bytes bytes);

struct merge_known_place {
	uint32_t input; /* in the list, plus 1; 0 for none */
	uint32_t outline;
};

struct merge_known_records {
	struct merge_input *const *inputs; /* borrowed */
	size_t address_size;
	struct merge_known_place *slots;
	size_t slot_count;
	/* How many more bytes may be hashed in vain. Each record that is found adds to it. */
	size_t allowance;
	struct merge_known_place last; /* the one that was found last */
};

/* False if memory ran out. */
bool merge_known_records_init(struct merge_known_records *known, struct merge_input *const *inputs,
			      size_t count, size_t address_size);
void merge_known_records_deinit(struct merge_known_records *known);

/* The outline of the record that `bytes` start with, if one is known. */
struct pgo_outline_view merge_known_records_find(struct merge_known_records *known,
						 struct pgo_bytes bytes);

#endif
