/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One pass over a file's own block map and call graph, which yields its inventory. */
#ifndef PGOMETA_RULES_SCAN_H
#define PGOMETA_RULES_SCAN_H

#include "producers/facts.h"
#include "rules/counts.h"

/*
 * Raise it when a rule for records changes, or how counts are measured: older outlines then go
 * unused.
 */
#define PGO_RULES_EDITION 1

struct pgo_scan {
	bool check;	   /* apply the rules for records */
	bool skip_summary; /* an input's is of no use to a link */
	bool skip_names;
	/* If not NULL, it receives the counts, and pgo_counts_settle is left to the caller. */
	struct pgo_file_counts *counts;
	/*
	 * If not NULL, sees each record once its function is the last in the inventory. It may
	 * change *check for that record. False means that memory ran out.
	 */
	bool (*visit)(void *user, const struct pgo_record *record, bool *check);
	/*
	 * If not NULL, it may return the outline of the record that `bytes` start with. That record
	 * is then neither decoded nor checked, and is visited without its blocks.
	 */
	struct pgo_outline_view (*find_outline)(void *user, struct pgo_bytes bytes);
	void *user;

	/*
	 * If not NULL, it receives every record's outline, and those of a unit record are trusted.
	 */
	struct pgo_outlines *outlines;
	const struct pgo_outline *outline; /* of the record that is being visited, or NULL */

	struct pgo_facts facts; /* a result, which the caller deinitialises after a failure too */
};

/*
 * Adds to an inventory that holds nothing but findings; names are borrowed from `obj`. Damage
 * becomes findings, so only lack of memory fails. Findings on the file as a whole, which depend on
 * why it is looked at, are left to the caller.
 */
bool pgo_scan_map(struct pgo_object *obj, struct pgo_scan *scan, struct pgo_inventory *inventory,
		  struct pgo_error *err);

/*
 * Gives a unit the outlines of its object's records, if those pass the rules. False if memory ran
 * out.
 */
bool pgo_scan_outlines(struct pgo_object *obj, struct pgo_unit *unit);

#endif
