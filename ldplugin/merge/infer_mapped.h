/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Evidence on the functions that have an entry count of 0 and no unit record. */
#ifndef PGOMETA_MERGE_INFER_MAPPED_H
#define PGOMETA_MERGE_INFER_MAPPED_H

#include "merge/inference.h"

/*
 * Adds to `evidence`, which has an item with its status for each object, and lists the functions
 * that lost their profile in the inventory. False if memory ran out.
 */
bool merge_infer_mapped(const struct merge_inference *inference, struct pgo_inventory *inventory,
			struct merge_evidence *evidence);

#endif
