/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_keys.h"

#include "support/memory.h"

#define ANY_CALLEE (PGO_NO_INDEX - 1)
#define ANYWHERE UINT64_MAX

uint32_t sample_name_of(const struct pgo_names *names, const char *symbol)
{
	if (!symbol)
		return PGO_NO_INDEX;

	uint32_t name = pgo_names_find(names, symbol, sample_name_length(symbol, true));

	return name != PGO_NO_INDEX
		       ? name
		       : pgo_names_find(names, symbol, sample_name_length(symbol, false));
}

uint32_t sample_keys_callee(const struct sample_keys *keys, const struct call_site *site)
{
	uint32_t name = sample_name_of(&keys->profile->names, site->callee);

	/* Of a function's aliases, profiles use the one in its debug information. */
	if (name == PGO_NO_INDEX && site->kind == CALL_DIRECT)
		return sample_name_of(&keys->profile->names,
				      source_function_at(keys->map, site->target));
	return name;
}

bool sample_keys_locate(const struct sample_keys *keys, const struct source_scope *scope,
			struct source_position position, struct sample_location *ret)
{
	enum pgo_discriminator_encoding encoding = keys->map->encoding;
	struct pgo_probe_discriminator probe = { 0 };
	bool probed = encoding == PGO_ENCODING_PROBE &&
		      pgo_discriminator_decode_probe(position.discriminator, &probe);

	if (keys->profile->traits.probe_based) {
		*ret = (struct sample_location){ probe.id };
		return probed;
	}
	ret->offset = source_line_offset(position.line, scope->decl_line);
	if (probed)
		ret->discriminator = probe.base;
	else if (encoding == PGO_ENCODING_FS)
		ret->discriminator = position.discriminator;
	else
		ret->discriminator = pgo_discriminator_decode_plain(position.discriminator).base;
	return scope->decl_line != 0;
}

static uint64_t pair_key(uint32_t caller, uint32_t callee)
{
	return (uint64_t)caller << 32 | callee;
}

static void note_call(struct sample_keys *keys, uint32_t caller, struct sample_location location,
		      uint32_t callee, enum call_state state)
{
	if (caller == PGO_NO_INDEX || callee == PGO_NO_INDEX)
		return;

	uint64_t pair = pair_key(caller, callee);
	uint64_t *known = must_have(pgo_map_insert(
		&keys->calls, pair, sample_location_key(sample_keys_base(keys, location)), state));

	*known = PGO_MAX(*known, state);
	must_have(pgo_map_insert(&keys->calls, pair, ANYWHERE, CALL_ELSEWHERE));
}

enum call_state sample_keys_call(const struct sample_keys *keys, uint32_t caller,
				 struct sample_location location, uint32_t callee)
{
	uint64_t place = sample_location_key(sample_keys_base(keys, location));
	const uint64_t *state = pgo_map_find(&keys->calls, pair_key(caller, callee), place);

	if (!state)
		state = pgo_map_find(&keys->calls, pair_key(caller, ANY_CALLEE), place);
	if (!state)
		state = pgo_map_find(&keys->calls, pair_key(caller, callee), ANYWHERE);
	return state ? (enum call_state)(*state) : CALL_ABSENT;
}

static uint32_t note_function(struct sample_keys *keys, const char *symbol)
{
	uint32_t name = sample_name_of(&keys->profile->names, symbol);

	if (name != PGO_NO_INDEX && keys->functions[name] == FUNCTION_MISSING)
		keys->functions[name] = FUNCTION_PRESENT;
	return name;
}

static void note_scope(struct sample_keys *keys, const struct source_scope *scope)
{
	uint32_t name = note_function(keys, scope->function);
	struct sample_location call;

	if (scope->caller && sample_keys_locate(keys, scope->caller, scope->call, &call))
		note_call(keys, note_function(keys, scope->caller->function), call, name,
			  CALL_INLINED);
}

static void note_scopes(struct sample_keys *keys)
{
	struct pgo_map seen = { 0 };

	SOURCE_FOR_EACH_ROW(row, keys->map, 0, UINT64_MAX)
	{
		for (const struct source_scope *scope = row->scope;
		     scope && !pgo_map_find(&seen, (uintptr_t)scope, 0); scope = scope->caller) {
			must_have(pgo_map_insert(&seen, (uintptr_t)scope, 0, 0));
			note_scope(keys, scope);
		}
	}
	pgo_map_deinit(&seen);
}

static void note_site(struct sample_keys *keys, const struct call_site *site)
{
	const struct source_scope *scope = site->row ? site->row->scope : NULL;
	bool indirect = site->kind == CALL_INDIRECT;
	struct sample_location call;

	if (scope && sample_keys_locate(keys, scope, site->row->position, &call))
		note_call(keys, note_function(keys, scope->function), call,
			  indirect ? ANY_CALLEE : sample_keys_callee(keys, site),
			  indirect ? CALL_THROUGH_POINTER : CALL_PRESENT);
}

static uint32_t note_probed(struct sample_keys *keys, const struct pgo_probes *probes,
			    uint64_t guid)
{
	const struct pgo_probed_function *function = pgo_probes_function(probes, guid);

	return note_function(keys, function ? function->name : NULL);
}

/* Probes outlive an inlined function that left no code. */
static void note_probe_tree(struct sample_keys *keys, const struct pgo_probes *probes)
{
	const struct pgo_probe_node *nodes = probes->tree.nodes.items;

	for (size_t i = 0; i < probes->tree.nodes.count; i++)
		if (nodes[i].caller != PGO_NO_INDEX)
			note_call(keys, note_probed(keys, probes, nodes[nodes[i].caller].guid),
				  (struct sample_location){ nodes[i].call_index },
				  note_probed(keys, probes, nodes[i].guid), CALL_INLINED);
}

/* Static functions can share a name, so one equal checksum is enough. */
static void compare_checksums(struct sample_keys *keys, const struct pgo_probes *probes)
{
	const struct sample_tree *tree = &keys->profile->tree;
	uint64_t *checksums = memory_array(keys->profile->names.list.count, sizeof(*checksums));

	FOR_EACH_CONTEXT (walk, &tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct sample_record *record = sample_tree_record(tree, walk.node);

		if (record && record->checksum)
			checksums[sample_tree_node(tree, walk.node)->frame.name] = record->checksum;
	}
	for (size_t i = 0; i < probes->functions.count; i++) {
		const struct pgo_probed_function *function = &probes->functions.items[i];
		uint32_t name = note_function(keys, function->name);

		if (name != PGO_NO_INDEX && checksums[name] &&
		    keys->functions[name] != FUNCTION_SAME_CHECKSUM)
			keys->functions[name] = checksums[name] == function->checksum
							? FUNCTION_SAME_CHECKSUM
							: FUNCTION_OTHER_CHECKSUM;
	}
	free(checksums);
}

void sample_keys_init(struct sample_keys *keys, const struct sample_profile *profile,
		      const struct pgo_object *obj, struct source_map *map,
		      const struct pgo_probes *probes, const struct call_sites *sites)
{
	/* A text profile cannot say that it is flow-sensitive. */
	bool flow_sensitive = profile->traits.flow_sensitive || map->encoding == PGO_ENCODING_FS ||
			      profile->traits.probe_based;

	*keys = (struct sample_keys){
		profile, map, flow_sensitive ? pgo_fs_visible_bits(PGO_FS_BASE) : UINT32_MAX,
		memory_array(profile->names.list.count, sizeof(*keys->functions))
	};

	for (size_t i = 0; i < obj->symbols.count; i++)
		if (obj->symbols.items[i].defined)
			note_function(keys, obj->symbols.items[i].name);
	note_scopes(keys);
	for (size_t i = 0; i < sites->list.count; i++)
		note_site(keys, &sites->list.items[i]);
	note_probe_tree(keys, probes);
	compare_checksums(keys, probes);
}

void sample_keys_deinit(struct sample_keys *keys)
{
	free(keys->functions);
	pgo_map_deinit(&keys->calls);
}
