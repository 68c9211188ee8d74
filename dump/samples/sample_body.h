/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The counts inside one function, in one context. A zeroed body is empty. */
#ifndef PGOMETA_SAMPLES_SAMPLE_BODY_H
#define PGOMETA_SAMPLES_SAMPLE_BODY_H

#include "samples/context_trie.h"

enum sample_entry_kind {
	ENTRY_LINE,   /* how often the location was sampled */
	ENTRY_TARGET, /* how often it called `name`; follows its line's entry */
	ENTRY_VTABLE  /* how often it used the virtual table `name` */
};

struct sample_entry {
	struct sample_location location;
	enum sample_entry_kind kind;
	uint32_t name; /* 0 for a line */
	uint64_t count;
};

/* Once settled, entries are distinct and in order of location, kind and name's number. */
struct sample_body {
	struct sample_entry *entries;
	uint32_t count, capacity;
	uint32_t settled; /* those after this many are in no order yet */
};

void sample_body_reserve(struct sample_body *body, uint32_t extra);

/* Counts for the same location, kind and name add up. */
PGO_INLINE void sample_body_add(struct sample_body *body, struct sample_entry entry)
{
	if (PGO_UNLIKELY(!body->entries || body->count == body->capacity))
		sample_body_reserve(body, 1);
	body->entries[body->count++] = entry;
}

void sample_body_merge(struct sample_body *body, const struct sample_body *other);
void sample_body_settle(struct sample_body *body);
/*
 * A settled copy with its discriminators masked and, unless that is NULL, names from `new_names`.
 */
struct sample_body sample_body_rekeyed(const struct sample_body *body, const uint32_t *new_names,
				       uint32_t mask);
/* Empties the body and keeps its memory. */
void sample_body_clear(struct sample_body *body);
void sample_body_deinit(struct sample_body *body);

/* In a settled body: the entry with the key's location, kind and name, or NULL. */
const struct sample_entry *sample_body_find(const struct sample_body *body,
					    struct sample_entry key);
/* In a settled body: how many entries from `first` on have its location and kind. */
size_t sample_body_run(const struct sample_body *body, const struct sample_entry *first);

#endif
