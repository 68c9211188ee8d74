/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A link as the first steps have worked it out, and the steps that read it. Each adds to the
 * output's inventory, and returns false only for lack of memory.
 */
#ifndef PGOMETA_MERGE_LINK_H
#define PGOMETA_MERGE_LINK_H

#include "merge/attribution.h"

/* Everything is borrowed. */
struct merge_link {
	const struct merge_output *output;
	const struct merge_selection *selection;
	const struct merge_resolution *resolution;
	const struct merge_attribution *attribution;
	struct pgo_file_counts *counts; /* of the output */
	bool has_linker_map;
	const char *lto_flags;	 /* see merge_expect_lto; or NULL */
	const char *hidden_cure; /* see merge_note_hidden_inputs; or NULL */
};

/* Joins the inputs' call graphs. */
bool merge_calls(const struct merge_link *link, struct pgo_inventory *inventory);

/* Each raises findings. */
bool merge_check_records(const struct merge_link *link, struct pgo_inventory *inventory);
bool merge_check_profiles(const struct merge_link *link, struct pgo_inventory *inventory);
bool merge_check_lost_records(const struct merge_link *link, struct pgo_inventory *inventory);
bool merge_check_probes(const struct merge_link *link, struct pgo_inventory *inventory);

/* Whether, as far as can be told, --gc-sections took all of an object. */
bool merge_is_collected(const struct merge_link *link, const struct merge_input *input);

static inline const char *merge_input_name(const struct merge_link *link,
					   const struct merge_input *input)
{
	return link->output->inventory->inputs.items[input->number].name;
}

#endif
