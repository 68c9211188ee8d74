/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the linked file itself says. */
#ifndef PGOMETA_MERGE_OUTPUT_H
#define PGOMETA_MERGE_OUTPUT_H

#include "base/map.h"
#include "elf/symbols.h"
#include "merge/input_set.h"
#include "producers/facts.h"
#include "rules/counts.h"

/* What is known of a record of the output, beyond the inventory. */
struct merge_record {
	uint64_t fingerprint;
	uint32_t section; /* of its code */
	uint32_t symbol;  /* the first at its address, or PGO_NO_INDEX */
};

struct merge_output {
	struct pgo_object *obj;		       /* borrowed */
	const struct pgo_inventory *inventory; /* borrowed */
	struct pgo_status_tally tally;
	PGO_VEC(struct merge_record) records; /* one for each of the inventory's functions */
	uint32_t *functions;		      /* see merge_output_function_at */
	struct pgo_map symbols;		      /* a name's hash -> a defined symbol */
	bool stripped;
};

/* Reads the symbols. Needs no input, so those can be read meanwhile. Deinitialise it after a
 * failure too. */
bool merge_output_init(struct merge_output *output, struct pgo_object *obj, struct pgo_error *err);
/* Fills `symbols`. It can run beside merge_output_read_map. False if memory ran out. */
bool merge_output_index_symbols(struct merge_output *output);
/* Fills the rest, and `inventory` and `counts`, from the file's own block map. */
bool merge_output_read_map(struct merge_output *output, const struct merge_input_set *inputs,
			   struct pgo_inventory *inventory, struct pgo_file_counts *counts,
			   struct pgo_error *err);
void merge_output_deinit(struct merge_output *output);

/* The live function that starts at a symbol, or PGO_NO_INDEX. */
uint32_t merge_output_function_at(const struct merge_output *output, uint32_t symbol);

/* Whether it is a program, and not a shared library. */
bool merge_output_is_executable(const struct merge_output *output);

/* False if the output is known to hold no context-sensitive counters. */
bool merge_output_may_be_context_sensitive(const struct merge_output *output);

#endif
