/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_rekey.h"

#include "base/hash.h"
#include "base/map.h"
#include "support/intern.h"

/* Copies the tree with other keys. `new_names` is indexed by name; NULL keeps them. */
static void rekey(struct sample_profile *profile, const uint32_t *new_names, uint32_t mask)
{
	const struct sample_tree *from = &profile->tree;
	struct sample_tree to;

	sample_tree_init(&to);

	uint32_t *new_nodes = memory_array(from->trie.nodes.count, sizeof(*new_nodes));

	FOR_EACH_CONTEXT (walk, &from->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct context_node *node = sample_tree_node(from, walk.node);
		struct context_frame frame = node->frame;

		/* LLVM masks the locations inside a record, and not those of its context. */
		if (frame.inlined)
			frame.call.discriminator &= mask;
		if (new_names)
			frame.name = new_names[frame.name];
		new_nodes[walk.node] = context_trie_add(&to.trie, new_nodes[node->parent], frame);
		if (node->value == PGO_NO_INDEX)
			continue;

		struct sample_record record = from->records.items[node->value];

		record.body = sample_body_rekeyed(&record.body, new_names, mask);
		sample_tree_add(&to, new_nodes[walk.node], &record);
		sample_body_deinit(&record.body);
	}
	free(new_nodes);
	sample_tree_settle(&to, &profile->names);
	sample_profile_replace_tree(profile, to);
}

void sample_profile_mask(struct sample_profile *profile, uint32_t mask)
{
	rekey(profile, NULL, mask);
	profile->has_stored_summary = false;
}

/* `hashed` maps an MD5 to its number as a name. Returns whether any of them was matched. */
static bool match_names(struct sample_profile *profile, const struct pgo_map *hashed,
			const struct pgo_names *known, uint32_t *new_names)
{
	bool matched = false;

	for (size_t i = 0; i < known->list.count; i++) {
		struct pgo_name name = known->list.items[i];
		const uint64_t *old =
			pgo_map_find(hashed, pgo_hash_guid(name.text, name.length), 0);

		if (old) {
			new_names[*old] = intern_part(&profile->names, name.text, name.length);
			matched = true;
		}
	}
	return matched;
}

void sample_profile_resolve(struct sample_profile *profile, const struct pgo_names *known)
{
	uint32_t *new_names = memory_array(profile->names.list.count, sizeof(*new_names));
	struct pgo_map hashed = { 0 };
	uint64_t guid;

	for (uint32_t i = 0; i < profile->names.list.count; i++) {
		new_names[i] = i;
		if (sample_name_is_guid(pgo_names_text(&profile->names, i), &guid))
			must_have(pgo_map_insert(&hashed, guid, 0, i));
	}
	if (hashed.count) {
		bool matched = match_names(profile, &hashed, &profile->names, new_names);

		matched |= match_names(profile, &hashed, &profile->symbol_list, new_names);
		matched |= match_names(profile, &hashed, known, new_names);
		if (matched)
			rekey(profile, new_names, UINT32_MAX);
	}
	pgo_map_deinit(&hashed);
	free(new_names);
}

size_t sample_profile_unresolved(const struct sample_profile *profile)
{
	const struct sample_tree *tree = &profile->tree;
	bool *seen = memory_array(profile->names.list.count, sizeof(*seen));
	size_t count = 0;
	uint64_t guid;

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		uint32_t name = sample_tree_node(tree, walk.node)->frame.name;

		if (!seen[name])
			count += sample_name_is_guid(pgo_names_text(&profile->names, name), &guid);
		seen[name] = true;
	}
	free(seen);
	return count;
}
