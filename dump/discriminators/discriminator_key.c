/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "discriminators/discriminator_key.h"

#include "support/intern.h"
#include "support/memory.h"

static uint32_t significant_fields(enum pgo_discriminator_encoding encoding, uint32_t value)
{
	struct pgo_probe_discriminator probe;
	uint32_t fields = 0;

	if (encoding != PGO_ENCODING_FS)
		return pgo_discriminator_decode_probe(value, &probe)
			       ? PGO_PLAIN_COMPONENT_MAX + 1 + probe.id
			       : pgo_discriminator_decode_plain(value).base;
	for (enum pgo_fs_pass pass = PGO_FS_BASE; value && pass < PGO_FS_PASS_COUNT; pass++)
		fields = fields << pgo_fs_field_width(pass) | pgo_fs_field(value, pass);
	return fields;
}

/* Copies of one inlined call are separate scopes and one context. Depth is limited on input. */
static uint32_t context_of(struct discriminator_keys *keys, const struct source_scope *scope)
{
	const uint64_t *known = pgo_map_find(&keys->context_of_scope, (uintptr_t)scope, 0);

	if (!scope || known)
		return scope ? (uint32_t)*known : 0;

	const char *name = scope->function ? scope->function : "";
	uint64_t caller = context_of(keys, scope->caller);
	uint32_t function = intern(&keys->functions, name);
	uint64_t call = (uint64_t)scope->call.line << 32 |
			significant_fields(keys->encoding, scope->call.discriminator);
	const uint64_t *context = must_have(pgo_map_insert(&keys->contexts, caller << 32 | function,
							   call, keys->contexts.count + 1));

	must(pgo_map_insert(&keys->context_of_scope, (uintptr_t)scope, 0, *context));
	return (uint32_t)*context;
}

struct profile_key discriminator_key_of_row(struct discriminator_keys *keys,
					    const struct source_row *row)
{
	return (struct profile_key){ context_of(keys, row->scope), row->position.line,
				     significant_fields(keys->encoding,
							row->position.discriminator) };
}

uint32_t discriminator_key_fields_after(const struct discriminator_keys *keys,
					struct profile_key key, enum pgo_fs_pass pass)
{
	if (keys->encoding != PGO_ENCODING_FS)
		return key.fields;
	return key.fields >> (32 - __builtin_popcount(pgo_fs_visible_bits(pass)));
}

void discriminator_keys_deinit(struct discriminator_keys *keys)
{
	pgo_names_deinit(&keys->functions);
	pgo_map_deinit(&keys->context_of_scope);
	pgo_map_deinit(&keys->contexts);
}
