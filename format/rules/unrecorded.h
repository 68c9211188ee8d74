/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rules for code without a unit record. A function that lacks a profile may have lost it, be
 * exempt from it, or be left out of it because it never ran. So a warning takes evidence, and
 * anything less is a note. docs/inference.md has the reasons. False means that memory ran out.
 */
#ifndef PGOMETA_RULES_UNRECORDED_H
#define PGOMETA_RULES_UNRECORDED_H

#include "producers/infer.h"

/* What speaks against one object. */
struct pgo_suspicion {
	const char *input;	   /* its name, or NULL if it is the whole file */
	bool whole;		   /* none of it has a profile */
	bool unmapped;		   /* while other objects have a block map */
	uint64_t functions, bytes; /* that lack a profile */
	const char *example;	   /* one of them, or NULL */

	/* Of those that code which ran calls: how many, and the one that is called most. */
	uint64_t called;
	const char *callee;
	uint64_t calls;
	bool large; /* `bytes` is more than a sound build explains */
};

void pgo_suspicion_add_callee(struct pgo_suspicion *suspicion, const char *name, uint64_t calls);

static inline bool pgo_suspicion_is_proven(const struct pgo_suspicion *suspicion)
{
	return suspicion->called || suspicion->large;
}

/* Raises unprofiled-input or stale-profile: as a warning if it is proven, and else as a note. */
bool pgo_suspicion_raise(const struct pgo_suspicion *suspicion, struct pgo_inventory *inventory);

/* Judges an object that ran by its own calls, and may make its status "stale". */
bool pgo_unrecorded_check_object(const struct pgo_status_tally *tally,
				 struct pgo_inventory *inventory);

/* Notes the code of a linked file that its block map leaves out, which may or may not have one. */
bool pgo_unrecorded_measure_unmapped(struct pgo_object *obj, struct pgo_inventory *inventory);

#endif
