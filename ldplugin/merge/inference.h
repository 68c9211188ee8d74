/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the inputs that no unit record describes say together. False means that memory ran out. */
#ifndef PGOMETA_MERGE_INFERENCE_H
#define PGOMETA_MERGE_INFERENCE_H

#include "merge/units.h"
#include "rules/unrecorded.h"

struct merge_inference {
	const struct merge_link *link;
	const struct merge_units *units;
	struct pgo_status_tally all; /* of the code that is neither instrumented nor a runtime */
	struct pgo_status_tally ran; /* of the inputs among those with a function that ran */
	uint64_t unseen_ran;	     /* functions that ran, from inputs that LTO hides */
	struct pgo_map producers; /* of the inputs with entry counts or a call graph; GCC apart */
	bool any_counted;	  /* of all inputs */
};

/* What is found against one object. */
struct merge_evidence {
	enum pgo_status status;
	struct pgo_suspicion suspicion;
	/* A function that may have run and lost its profile, though nothing proves it; or NULL. */
	const char *doubted;
};

/* Deinitialise it after a failure too. */
bool merge_inference_init(struct merge_inference *inference, const struct merge_link *link,
			  const struct merge_units *units);
void merge_inference_deinit(struct merge_inference *inference);

/* Of those inputs together, apart from any that are instrumented; never "stale". */
enum pgo_status merge_inferred_status(const struct merge_inference *inference);

/* Whether the object is among them, and could be blamed for lacking a profile. */
static inline bool merge_inference_judges(const struct merge_inference *inference,
					  const struct merge_input *input)
{
	return !inference->units->covered[input->number] && !input->runtime &&
	       !input->facts.tally.instrumentation;
}

/* Whether it also has no entry counts, though its compiler shows a profile in other objects. */
bool merge_inference_is_unmapped(const struct merge_inference *inference,
				 const struct merge_input *input);

#endif
