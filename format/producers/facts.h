/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What became of the profile in one file. Each producer of metadata has a file in this folder that
 * knows its habits, and all yield the same thing: an enum pgo_outcome for each function. The rules
 * read that. Inference speaks only where no unit record does. Start reading at facts.c.
 */
#ifndef PGOMETA_PRODUCERS_FACTS_H
#define PGOMETA_PRODUCERS_FACTS_H

#include "codec/unit.h"
#include "producers/gcc.h"
#include "producers/infer.h"

struct pgo_facts {
	struct pgo_units units; /* only a relocatable object has any */
	bool recorded;		/* they describe all of it, so nothing is inferred */
	struct pgo_status_tally tally;
	struct pgo_gcc_tally gcc;
};

/* Reads the unit records. After a failure those before the bad one are kept, and work goes on. */
bool pgo_facts_init(struct pgo_facts *facts, struct pgo_object *obj, struct pgo_error *err);
void pgo_facts_deinit(struct pgo_facts *facts);

/* Sees each function that is not dead, and gives it a provisional outcome. */
void pgo_facts_observe(struct pgo_facts *facts, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function);

/*
 * Settles the outcomes of the inventory's functions, and its status unless the file is recorded.
 * False if memory ran out.
 */
bool pgo_facts_finish(struct pgo_facts *facts, struct pgo_object *obj,
		      struct pgo_inventory *inventory);

#endif
