/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rules that one record must obey. docs/findings.md gives each with its exemptions. */
#ifndef PGOMETA_RULES_CHECKER_H
#define PGOMETA_RULES_CHECKER_H

#include "elf/object.h"
#include "rules/findings.h"
#include "rules/graph.h"

/* Set the first two members and zero the rest. */
struct pgo_checker {
	const struct pgo_object *obj;
	struct pgo_inventory *inventory; /* receives the findings */

	bool failed; /* for lack of memory */
	uint64_t raised[PGO_TAG_COUNT];
	struct pgo_graph graph;
	PGO_VEC(struct pgo_block_flow) flows;
};

/* Says how many findings were only counted, and frees the checker. False if memory ran out. */
bool pgo_checker_finish(struct pgo_checker *checker);

/* For the rules: raises a finding on the record of checker->graph, and returns false. */
bool pgo_checker_raise(struct pgo_checker *checker, enum pgo_tag tag, const char *format, ...)
	PGO_PRINTF(3, 4) PGO_COLD;

/* The one rule that reads more of the file than the record: its ranges fit their symbols. */
bool pgo_checker_fits_symbols(const struct pgo_object *obj, const struct pgo_record *record);

/* The two halves of pgo_record_check. The second needs a record that passed the first. */
bool pgo_checker_check_structure(struct pgo_checker *checker);
void pgo_checker_check_numbers(struct pgo_checker *checker);

/* Scratch space for one block. */
struct pgo_block_flow {
	double inflow;
	uint32_t predecessors;
	uint32_t next; /* in the list of blocks to visit */
	bool reached;
};

#endif
