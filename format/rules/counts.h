/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Measures a record's block counts on their own, and repairs them where the map gives the true
 * flow. What the whole file has to decide is left to suspect_counts.h. The functions here return
 * false only if memory ran out.
 */
#ifndef PGOMETA_RULES_COUNTS_H
#define PGOMETA_RULES_COUNTS_H

#include "codec/inventory.h"
#include "codec/outline.h"
#include "rules/call_counts.h"
#include "rules/graph.h"
#include "rules/histogram.h"

/* Space for measuring one record after another. Zeroed, it is ready. */
struct pgo_count_buffer {
	struct pgo_outline head;
	PGO_VEC(uint64_t) counts;
	PGO_VEC(struct pgo_outline_call) calls;
	struct pgo_graph graph;
};

/* Gives the part of the record's outline that is about counts. It lasts until the next call. */
bool pgo_counts_measure(struct pgo_count_buffer *buffer, const struct pgo_record *record,
			uint16_t machine, struct pgo_outline_view *ret);
void pgo_count_buffer_deinit(struct pgo_count_buffer *buffer);

/* Sets the function's block counts and their quality. */
void pgo_counts_apply(struct pgo_outline_view outline, struct pgo_function *function);

struct pgo_measured_function {
	uint32_t index;
	uint32_t flags; /* enum pgo_outline_flag */
	uint32_t first_call, call_count;
	bool from_gcc;
};

/* What was measured of a file's live functions. Zeroed, it is empty. */
struct pgo_file_counts {
	struct pgo_histogram histogram;
	PGO_VEC(struct pgo_measured_function) functions; /* those that ran, in their order */
	PGO_VEC(struct pgo_call_site) calls;
};

/* `function` is number `index` of the inventory. Of `record`, only the ranges are needed. */
bool pgo_file_counts_add(struct pgo_file_counts *file, const struct pgo_function *function,
			 uint32_t index, const struct pgo_record *record,
			 struct pgo_outline_view outline);
void pgo_file_counts_deinit(struct pgo_file_counts *file);

#endif
