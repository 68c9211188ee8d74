/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares how often functions are called with how often they are entered. */
#ifndef PGOMETA_RULES_CALL_COUNTS_H
#define PGOMETA_RULES_CALL_COUNTS_H

#include "base/map.h"
#include "codec/inventory.h"
#include "elf/object.h"

/* Calls are weighed only above this; the compiler's estimates of rarer ones are loose. */
#define PGO_LEAST_TELLING_CALLS 1000

/* A call instruction in a block that ran more often than that. */
struct pgo_call_site {
	uint64_t end, count;
	uint32_t section;
};

struct pgo_call_count {
	uint32_t callee;
	uint64_t calls, entries;
};

/* The heaviest of one function's calls in each class. A class without any has 0 calls. */
struct pgo_caller {
	struct pgo_call_count agreed;	  /* its callee is entered about as often, or more */
	struct pgo_call_count mismatched; /* ten times as many as the callee's entries, or more */
	struct pgo_call_count impossible; /* a hundred times its hottest block, though it ran */
};

/* Set the first two members and zero the rest. */
struct pgo_call_counts {
	const struct pgo_object *obj;
	const struct pgo_inventory *inventory;

	struct pgo_map heads; /* function -> the first of its telling calls in the call graph */
	uint32_t *next;	      /* for each call */
	struct pgo_map
		folded; /* address -> the entries of the functions folded into the one there */
};

/* False if memory ran out. Release it then too. */
bool pgo_call_counts_init(struct pgo_call_counts *counts);
void pgo_call_counts_deinit(struct pgo_call_counts *counts);

/* From the call graph, and from the code at the function's call sites. */
struct pgo_caller pgo_call_counts_of(const struct pgo_call_counts *counts, uint32_t function,
				     const struct pgo_call_site *sites, size_t site_count);

#endif
