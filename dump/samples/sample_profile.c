/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_profile.h"

#include <errno.h>

#include "base/fail.h"
#include "support/memory.h"

void sample_tree_init(struct sample_tree *tree)
{
	*tree = (struct sample_tree){ .conflict = PGO_NO_INDEX };
	context_trie_init(&tree->trie);
}

void sample_tree_deinit(struct sample_tree *tree)
{
	for (size_t i = 0; i < tree->records.count; i++)
		sample_body_deinit(&tree->records.items[i].body);
	pgo_vec_deinit(&tree->records);
	context_order_deinit(&tree->order);
	context_trie_deinit(&tree->trie);
}

void sample_tree_add(struct sample_tree *tree, uint32_t node, const struct sample_record *record)
{
	struct context_node *owner = &tree->trie.nodes.items[node];

	if (owner->value == PGO_NO_INDEX) {
		owner->value = (uint32_t)tree->records.count;
		vec_push(&tree->records, (struct sample_record){ 0 });
	}

	struct sample_record *sum = &tree->records.items[owner->value];

	if (!sum->checksum)
		sum->checksum = record->checksum;
	else if (record->checksum && record->checksum != sum->checksum)
		tree->conflict = owner->frame.name;
	sum->total = pgo_add_sat(sum->total, record->total);
	sum->head = pgo_add_sat(sum->head, record->head);
	sum->attributes |= record->attributes;
	sum->marked_flat |= record->marked_flat;
	sample_body_merge(&sum->body, &record->body);
}

void sample_tree_settle(struct sample_tree *tree, const struct pgo_names *names)
{
	for (size_t i = 0; i < tree->records.count; i++)
		sample_body_settle(&tree->records.items[i].body);
	context_order_deinit(&tree->order);
	context_order_init(&tree->order, &tree->trie, names, NULL);
}

/* The child of `parent` for a call, be it a context or an inlinee, or PGO_NO_INDEX. */
static uint32_t sample_tree_callee(const struct sample_tree *tree, uint32_t parent,
				   struct sample_location call, uint32_t name)
{
	struct context_frame frame = { call, name, false };
	uint32_t node = context_trie_find(&tree->trie, parent, frame);

	if (context_order_has(&tree->order, node))
		return node;
	frame.inlined = true;
	return context_trie_find(&tree->trie, parent, frame);
}

uint32_t sample_tree_find(const struct sample_tree *tree, const context_path *path)
{
	uint32_t node = CONTEXT_ROOT;

	for (size_t i = 0; i < path->count; i++)
		node = sample_tree_callee(tree, node, path->items[i].call, path->items[i].name);
	return node;
}

void sample_profile_init(struct sample_profile *profile)
{
	*profile = (struct sample_profile){ 0 };
	sample_tree_init(&profile->tree);
}

void sample_profile_deinit(struct sample_profile *profile)
{
	sample_tree_deinit(&profile->tree);
	pgo_names_deinit(&profile->names);
	pgo_names_deinit(&profile->symbol_list);
}

bool sample_profile_check_one_build(const struct sample_profile *profile, struct pgo_error *err)
{
	if (profile->tree.conflict != PGO_NO_INDEX)
		return pgo_fail(err, PGO_E_MALFORMED,
				"%s has two probe checksums: the samples are from different builds",
				pgo_names_text(&profile->names, profile->tree.conflict));
	return true;
}

static size_t strip_suffix(const char *symbol, size_t length, const char *suffix)
{
	const char *dot = memrchr(symbol, '.', length);
	size_t end = dot ? (size_t)(dot - symbol) + 1 : 0, size = strlen(suffix);

	return end > size && memcmp(symbol + end - size, suffix, size) == 0 ? end - size : length;
}

size_t sample_name_length(const char *symbol, bool keep_unique)
{
	size_t length = strip_suffix(symbol, strlen(symbol), ".llvm.");

	length = strip_suffix(symbol, length, ".part.");
	return keep_unique ? length : strip_suffix(symbol, length, ".__uniq.");
}

bool sample_name_is_guid(const char *name, uint64_t *ret)
{
	if (!*name || name[strspn(name, "0123456789")])
		return false;
	errno = 0;
	*ret = strtoull(name, NULL, 10);
	return errno == 0;
}

void sample_profile_replace_tree(struct sample_profile *profile, struct sample_tree tree)
{
	if (tree.conflict == PGO_NO_INDEX)
		tree.conflict = profile->tree.conflict;
	sample_tree_deinit(&profile->tree);
	profile->tree = tree;
}
