/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the targets for sample profiles do with one that was read. */
#ifndef PGOMETA_FUZZ_SAMPLE_USES_H
#define PGOMETA_FUZZ_SAMPLE_USES_H

#include "fuzz.h"
#include "samples/sample_file.h"
#include "samples/sample_print.h"
#include "samples/sample_print_llvm.h"
#include "samples/sample_rekey.h"
#include "samples/sample_reshape.h"

static inline void print_every_view(const struct sample_profile *profile)
{
	struct doc doc = { discarded_output(), FORMAT_JSON };
	struct context_filter filter = { .max_depth = 8 };
	struct context_rows tree = sample_tree_rows(profile, &filter);
	struct context_rows functions = sample_function_rows(profile, &filter);
	bool *selected = sample_select_names(profile, &filter.functions);

	doc_begin(&doc);
	sample_print_traits(&doc, profile);
	sample_print_summary(&doc, profile);
	sample_print_symbol_list(&doc, profile);
	sample_print_tree(&doc, profile, &tree);
	sample_print_contexts(&doc, profile, &functions);
	doc_end(&doc);
	doc.format = FORMAT_FOLDED;
	sample_print_folded(&doc, profile, &tree);
	doc.format = FORMAT_LLVM;
	sample_print_llvm(&doc, profile, selected);
	free(selected);
	pgo_vec_deinit(&tree.list);
	pgo_vec_deinit(&functions.list);
}

static inline void promote_a_call(struct sample_profile *profile)
{
	FOR_EACH_CONTEXT (walk, &profile->tree.order, CONTEXT_ROOT, WALK_DOWN) {
		if (sample_tree_node(&profile->tree, walk.node)->depth > 1) {
			sample_profile_promote(profile, walk.node);
			return;
		}
	}
}

static inline void use_profile(struct sample_profile *profile)
{
	sample_tree_settle(&profile->tree, &profile->names);
	print_every_view(profile);
	sample_profile_resolve(profile, &(struct pgo_names){ 0 });
	sample_profile_mask(profile, UINT8_MAX);
	promote_a_call(profile);
	if (profile->traits.context_sensitive) {
		sample_profile_cut_cold(profile, 100, 2);
		sample_profile_cut_cold(profile, 10, 0);
	}
	sample_profile_flatten(profile);
	print_every_view(profile);
}

#endif
