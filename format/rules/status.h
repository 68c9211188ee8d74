/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides whether a profile reached a file, and which of its functions. */
#ifndef PGOMETA_RULES_STATUS_H
#define PGOMETA_RULES_STATUS_H

#include "codec/inventory.h"
#include "elf/object.h"

/* An object is stale when at least this share of its telling functions found no profile. */
#define PGO_STALE_PERCENT 25

/* What a file's status rests on. Zero it, then observe each live function. */
struct pgo_evidence {
	const char *instrumentation; /* see pgo_find_instrumentation */
	bool has_call_graph;
	uint64_t counted; /* functions with an entry count */
	uint64_t ran;	  /* with one above 0 */

	/* Only a relocatable object's section names give these. */
	uint64_t cold;	   /* count 0, in .text.unlikely */
	uint64_t missing;  /* count 0 in plain .text, and of a kind that every profile lists */
	uint64_t doubtful; /* likewise, but of a kind that front-end profiles leave out */
};

/* Notes a function, and gives it the profile that it has if its file has one at all. */
void pgo_status_observe(struct pgo_evidence *evidence, const struct pgo_object *obj,
			const struct pgo_record *record, struct pgo_function *function);

/* Sets the inventory's status, and corrects its functions' profiles to agree. */
void pgo_status_decide(const struct pgo_evidence *evidence, struct pgo_inventory *inventory);

#endif
