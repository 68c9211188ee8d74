/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The words for blocks and instructions that the listing and the graphs share. */
#ifndef PGOMETA_VIEWS_CODE_WRITER_H
#define PGOMETA_VIEWS_CODE_WRITER_H

#include <pgometa/inventory.h>

#include "binary/instruction.h"
#include "binary/symbolizer.h"
#include "output/doc.h"
#include "views/listing_observed.h"

struct block_start {
	uint32_t section; /* 0 in a linked file */
	uint32_t index;	  /* in the record's blocks */
	uint64_t address;
};

/* Set the first three members and zero the rest. */
struct code_writer {
	struct doc *doc;
	struct decoder *decoder;
	struct symbolizer *symbolizer;

	/* The function whose blocks name the targets of jumps, or NULL. */
	const struct pgo_record *record;
	PGO_VEC(struct block_start) starts; /* by section and address */
};

/* `record` may be NULL, and must stay valid until the next call. */
void code_writer_enter(struct code_writer *writer, const struct pgo_record *record);
void code_writer_deinit(struct code_writer *writer);

/* objdump's text, in which the target of a jump reads as a block. Names are escaped. */
void code_write_instruction(struct code_writer *writer, struct pgo_out *out,
			    const struct instruction *instruction);
/* "BB7". */
void code_write_block_name(struct pgo_out *out, uint32_t id);

/* The sum of the blocks' frequencies, of which each has a share. */
double code_total_frequency(const struct pgo_record *record);
/* "count 1,200, 12.5% of the function", or what is known of that. May write nothing. */
void code_write_block_weight(struct pgo_out *out, const struct pgo_function *function,
			     const struct pgo_record *record, const struct pgo_block *block,
			     double total, const struct listing_observed *observed);
/* "entry count 12", and what became of the function. Here and above, `observed` may be NULL. */
void code_write_function_weight(struct pgo_out *out, const struct pgo_inventory *inventory,
				const struct pgo_function *function,
				const struct listing_observed *observed);

#endif
