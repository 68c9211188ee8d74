/* SPDX-License-Identifier: GPL-3.0-or-later */
/* .pgometa and .note.pgometa, to and from an inventory. */
#ifndef PGOMETA_CODEC_META_H
#define PGOMETA_CODEC_META_H

#include "codec/inventory.h"
#include "codec/table.h"

#define PGO_NOTE_ALIGNMENT 4
/* The note lists this many lost functions. */
#define PGO_NOTE_MAX_LOST 20

/* Each appends to an empty writer. The same inventory always gives the same bytes. */
bool pgo_meta_encode(const struct pgo_inventory *inventory, const struct pgo_identity *identity,
		     struct pgo_writer *w, struct pgo_error *err);
/* The whole note, header included. */
bool pgo_note_encode(const struct pgo_inventory *inventory, bool big_endian, struct pgo_writer *w,
		     struct pgo_error *err);

/* A view of a section, used in place. Opening it takes constant time. */
struct pgo_meta {
	struct pgo_bytes bytes, strings;
	uint64_t checksum;
	struct pgo_table tables[PGO_TABLE_COUNT];
	struct pgo_identity identity;
};

bool pgo_meta_open(struct pgo_bytes bytes, struct pgo_meta *ret, struct pgo_error *err);
bool pgo_meta_verify(const struct pgo_meta *meta, struct pgo_error *err);
/* Fills an empty inventory, whose strings then point into the section. Clear it on failure. */
bool pgo_meta_decode(const struct pgo_meta *meta, struct pgo_inventory *inventory,
		     struct pgo_error *err);

/* Single rows and look-ups, which need neither of the last two. */
bool pgo_meta_input(const struct pgo_meta *meta, uint32_t number, struct pgo_input *ret,
		    struct pgo_error *err);
bool pgo_meta_function(const struct pgo_meta *meta, uint32_t number, struct pgo_function *ret,
		       struct pgo_error *err);
void pgo_meta_totals(const struct pgo_meta *meta, struct pgo_totals *ret);
void pgo_meta_summary(const struct pgo_meta *meta, struct pgo_summary *ret);
bool pgo_meta_counts_are_settled(const struct pgo_meta *meta);
/* Sets *ret to the row of the function that holds `address`, or to PGO_NO_INDEX. */
bool pgo_meta_find_address(const struct pgo_meta *meta, uint64_t address, uint32_t *ret,
			   struct pgo_error *err);
/* Sets *ret to the row of the function of that name after `skip` others, or to PGO_NO_INDEX. */
bool pgo_meta_find_name(const struct pgo_meta *meta, const char *name, uint32_t skip, uint32_t *ret,
			struct pgo_error *err);

/* Reads the totals from the descriptor of a note. */
bool pgo_note_decode(struct pgo_bytes descriptor, struct pgo_totals *ret, struct pgo_error *err);
/* Reads all of it, as pgo_meta_decode does a section. */
bool pgo_note_decode_inventory(struct pgo_bytes descriptor, struct pgo_inventory *inventory,
			       struct pgo_error *err);

#endif
