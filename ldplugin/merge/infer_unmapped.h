/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Objects without a block map. With a profile, clang still writes a call graph, and sorts hot and
 * cold functions into sections. A function that is neither, and calls none, shows nothing.
 */
#ifndef PGOMETA_MERGE_INFER_UNMAPPED_H
#define PGOMETA_MERGE_INFER_UNMAPPED_H

#include "merge/inference.h"

/*
 * For a link that has a profile: gives such objects a status, and adds to their `evidence`, which
 * has an item for each object. False if memory ran out.
 */
bool merge_infer_unmapped(const struct merge_inference *inference, struct pgo_inventory *inventory,
			  struct merge_evidence *evidence);

/* Counts their code in the profiled share, once every input has its status. */
void merge_measure_unmapped(const struct merge_inference *inference,
			    struct pgo_inventory *inventory);

#endif
