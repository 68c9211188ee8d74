/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder reads, reshapes and prints LLVM's sample profiles, and uses them to class the calls
 * in a binary. Start with sample_file.c for the command samples, and with call_inputs.c for
 * callsites.
 *
 * A struct sample_profile, whether flat, nested or context-sensitive, is a trie of records.
 */
#ifndef PGOMETA_SAMPLES_SAMPLE_PROFILE_H
#define PGOMETA_SAMPLES_SAMPLE_PROFILE_H

#include <pgometa/error.h>
#include <pgometa/summary.h>

#include "samples/sample_body.h"

/* The attribute of an inlinee whose counts are also in its function's own record. */
#define SAMPLE_ALSO_IN_BASE 4U /* LLVM's ContextDuplicatedIntoBase */

struct sample_record {
	uint64_t total;	   /* its own samples and its inlinees', but not other contexts' */
	uint64_t head;	   /* entries; no file gives an inlinee's */
	uint64_t checksum; /* of the control-flow graph that the probes describe, or 0 */
	uint32_t attributes;
	bool marked_flat;
	struct sample_body body;
};

/* A node's value is the index of its record. An inlinee and its parent always have one. */
struct sample_tree {
	struct context_trie trie;
	PGO_VEC(struct sample_record) records;
	struct context_order order; /* set by sample_tree_settle */
	/* The name of a function that was given two checksums in one record, or PGO_NO_INDEX. */
	uint32_t conflict;
};

struct sample_summary {
	struct pgo_summary lines;
	size_t cutoff_count; /* a stored summary need not have the usual ones */
	uint64_t functions, max_function_count;
};

struct sample_traits {
	bool context_sensitive, probe_based;
	/* Only the extensible binary format can state these. */
	bool flow_sensitive, partial, preinlined;
};

struct sample_profile {
	struct pgo_names names; /* one that is stored as its MD5 is that number, in decimal */
	struct sample_tree tree;
	struct sample_traits traits;
	struct pgo_names symbol_list; /* the functions of the binary that was profiled */
	size_t file_count;
	/* Set before reading what is only to be flattened: contexts then keep just their last
	 * frame. */
	bool without_callers;
	/* What the compiler would use: kept while the profile is one binary file, unchanged. */
	bool has_stored_summary;
	struct sample_summary stored_summary;
};

void sample_tree_init(struct sample_tree *tree);
void sample_tree_deinit(struct sample_tree *tree);
/* Adds `record` to the node's own, which is made if need be. */
void sample_tree_add(struct sample_tree *tree, uint32_t node, const struct sample_record *record);
/* Makes the tree fit to read, after any additions. */
void sample_tree_settle(struct sample_tree *tree, const struct pgo_names *names);

static inline const struct context_node *sample_tree_node(const struct sample_tree *tree,
							  uint32_t node)
{
	return &tree->trie.nodes.items[node];
}

/* NULL for a context that is only the start of longer ones, and for PGO_NO_INDEX. */
static inline struct sample_record *sample_tree_record(const struct sample_tree *tree,
						       uint32_t node)
{
	uint32_t index = node == PGO_NO_INDEX ? node : sample_tree_node(tree, node)->value;

	return index == PGO_NO_INDEX ? NULL : &tree->records.items[index];
}

/* The node at the end of a path of such calls, or PGO_NO_INDEX. */
uint32_t sample_tree_find(const struct sample_tree *tree, const context_path *path);

void sample_profile_init(struct sample_profile *profile);
/* Frees the tree that it had, and takes over this one. */
void sample_profile_replace_tree(struct sample_profile *profile, struct sample_tree tree);
void sample_profile_deinit(struct sample_profile *profile);

/* Fails if records that have different probe checksums were merged. */
bool sample_profile_check_one_build(const struct sample_profile *profile, struct pgo_error *err);

/* The name of the node's function. */
static inline const char *sample_profile_function(const struct sample_profile *profile,
						  uint32_t node)
{
	return pgo_names_text(&profile->names, sample_tree_node(&profile->tree, node)->frame.name);
}

/*
 * The length of a symbol without the suffixes that LLVM leaves out of profiles: ".llvm.N",
 * ".part.N" and, unless it is to be kept, ".__uniq.N".
 */
size_t sample_name_length(const char *symbol, bool keep_unique);

/* Whether a name is an MD5 in place of the real one, and if so, its value. */
bool sample_name_is_guid(const char *name, uint64_t *ret);

#endif
