/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "discriminators/discriminator_fields.h"

#include "support/memory.h"

enum {
	PLAIN_WIDTH = 12,
	PROBE_ID_WIDTH = 16,
	/* In a set of values: a later pass's largest, and the stand-in for any other field's. */
	LARGEST_VALUE_BIT = 63
};

struct scanner {
	struct discriminator_keys *keys;
	struct discriminator_fields usage;
	bool counted;	       /* every row's instructions are known */
	struct pgo_map values; /* each field and value seen */
	/* From a field, and the key before it was set, to its values there: bit N stands for N. */
	struct pgo_map values_by_key;
};

static void name_fields(struct discriminator_fields *usage,
			enum pgo_discriminator_encoding encoding)
{
	static const struct field_use others[] = {
		{ "base", .width = PLAIN_WIDTH },
		{ "duplication_factor", .width = PLAIN_WIDTH },
		{ "copy_id", .width = PLAIN_WIDTH },
		{ "probe_id", .width = PROBE_ID_WIDTH },
	};

	if (encoding != PGO_ENCODING_FS) {
		memcpy(usage->fields, others, sizeof(others));
		usage->field_count = PGO_LENGTH(others) - (encoding != PGO_ENCODING_PROBE);
		return;
	}
	for (enum pgo_fs_pass pass = PGO_FS_BASE; pass < PGO_FS_PASS_COUNT; pass++)
		usage->fields[usage->field_count++] =
			(struct field_use){ pgo_fs_pass_name(pass),
					    .width = pgo_fs_field_width(pass) };
}

/* In the order of name_fields. 0 stands for a field that is not set. */
struct field_values {
	uint32_t of[MAX_DISCRIMINATOR_FIELDS];
};

static struct field_values split(enum pgo_discriminator_encoding encoding, uint32_t value)
{
	struct pgo_plain_discriminator plain = pgo_discriminator_decode_plain(value);
	struct pgo_probe_discriminator probe;
	struct field_values values;

	if (encoding == PGO_ENCODING_FS) {
		for (enum pgo_fs_pass pass = PGO_FS_BASE; pass < PGO_FS_PASS_COUNT; pass++)
			values.of[pass] = pgo_fs_field(value, pass);
		return values;
	}
	if (pgo_discriminator_decode_probe(value, &probe))
		return (struct field_values){ { probe.base, 0, 0, probe.id } };
	return (struct field_values){ { plain.base,
					plain.duplication_factor > 1 ? plain.duplication_factor : 0,
					plain.copy_id } };
}

static bool is_later_pass(const struct scanner *s, size_t field)
{
	return field != PGO_FS_BASE && s->keys->encoding == PGO_ENCODING_FS;
}

static uint32_t largest_value(const struct field_use *use)
{
	return (1U << use->width) - 1;
}

/* Notes a later pass's value, which is below 64. Of other fields only the largest matters. */
static void note_value(struct scanner *s, const struct source_row *row, size_t field,
		       uint32_t value)
{
	bool later = is_later_pass(s, field);

	if (!later && value != largest_value(&s->usage.fields[field]))
		return;

	struct profile_key key = discriminator_key_of_row(s->keys, row);
	uint64_t earlier = later ? discriminator_key_fields_after(s->keys, key, field - 1) : 0;
	uint64_t *set = must_have(pgo_map_insert(&s->values_by_key, earlier << 32 | field,
						 (uint64_t)key.context << 32 | key.line, 0));

	*set |= (uint64_t)1 << (later ? value : LARGEST_VALUE_BIT);
}

static void add_row(struct scanner *s, const struct source_row *row, uint64_t instructions)
{
	struct field_values values = split(s->keys->encoding, row->position.discriminator);

	for (size_t i = 0; i < s->usage.field_count; i++) {
		struct field_use *use = &s->usage.fields[i];
		uint32_t value = values.of[i];

		if (!value)
			continue;

		uint64_t *seen = must_have(pgo_map_insert(&s->values, i, value, 0));

		use->distinct_values += !*seen;
		*seen = true;
		use->instructions.value += instructions;
		use->max_value = PGO_MAX(use->max_value, value);
		note_value(s, row, i, value);
	}
}

/* Unless told -improved-fs-discriminator, passes hash their values and never set the lowest bit. */
static void find_full_fields(struct scanner *s)
{
	const uint64_t odd_values = 0xaaaaaaaaaaaaaaaa;
	const uint64_t all_hashes = ~odd_values & ~(uint64_t)1; /* the even values but 0 */
	const struct pgo_map_slot *slots = s->values_by_key.slots;
	uint64_t seen = 0;

	for (size_t i = 0; i < s->values_by_key.capacity; i++)
		if (pgo_map_slot_is_used(&s->values_by_key, i) &&
		    is_later_pass(s, (uint32_t)slots[i].a))
			seen |= slots[i].value;
	for (size_t i = 0; i < s->usage.field_count; i++)
		s->usage.fields[i].hashed = is_later_pass(s, i) && seen && !(seen & odd_values);
	for (size_t i = 0; i < s->values_by_key.capacity; i++) {
		if (!pgo_map_slot_is_used(&s->values_by_key, i))
			continue;

		struct field_use *use = &s->usage.fields[(uint32_t)slots[i].a];

		use->full_keys += use->hashed ? slots[i].value == all_hashes
					      : slots[i].value >> LARGEST_VALUE_BIT;
	}
}

static struct pgo_count count_instructions(const struct source_map *map, struct decoder *decoder,
					   const struct source_row *row)
{
	uint64_t address = row->start, count = 0;
	uint32_t section = source_section_of(map, &address);
	struct instruction instruction;

	for (uint64_t end = address + (row->end - row->start); address < end; count++) {
		if (!decoder || !decode_instruction(decoder, section, address, &instruction))
			return (struct pgo_count){ 0 };
		address += instruction.bytes.size;
	}
	return pgo_known(count);
}

struct discriminator_fields discriminator_fields_count(struct source_map *map,
						       struct discriminator_keys *keys,
						       struct decoder *decoder)
{
	struct scanner s = { keys, .counted = true };

	name_fields(&s.usage, keys->encoding);
	SOURCE_FOR_EACH_ROW(row, map, 0, UINT64_MAX)
	{
		struct pgo_count instructions = count_instructions(map, decoder, row);

		s.counted &= instructions.known;
		s.usage.instructions.value += instructions.value;
		if (!row->position.line)
			s.usage.instructions_without_line.value += instructions.value;
		if (row->position.discriminator)
			add_row(&s, row, instructions.value);
	}
	find_full_fields(&s);
	s.usage.instructions.known = s.usage.instructions_without_line.known = s.counted;
	for (size_t i = 0; i < s.usage.field_count; i++)
		s.usage.fields[i].instructions.known = s.counted;
	pgo_map_deinit(&s.values);
	pgo_map_deinit(&s.values_by_key);
	return s.usage;
}
