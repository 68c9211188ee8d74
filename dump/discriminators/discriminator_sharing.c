/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "discriminators/discriminator_sharing.h"

#include "binary/heat.h"
#include "support/memory.h"

/* A key in a block. */
struct use {
	struct profile_key key;
	uint32_t block; /* its index */
	const struct source_row *row;
};

struct block_state {
	size_t group; /* the last in which it was counted */
	bool has_own_key;
};

struct function_audit {
	struct discriminator_sharing *audit;
	const struct pgo_function *function;
	const struct pgo_record *record;
	PGO_VEC(struct use) uses;
	struct block_state *blocks;
	size_t blocks_with_line, groups;
	PGO_VEC(uint32_t) members; /* the blocks of the current group */
};

static void collect_uses(struct function_audit *f, uint32_t index)
{
	struct discriminator_sharing *audit = f->audit;
	const struct pgo_block *block = &f->record->blocks[index];
	uint64_t start = source_address(audit->map, f->record->ranges[block->range].section,
					pgo_block_address(f->record, block));
	uint64_t end = start + block->size;
	size_t before = f->uses.count;

	SOURCE_FOR_EACH_ROW(row, audit->map, start, end)
	if (row->position.line)
		vec_push(&f->uses,
			 (struct use){ discriminator_key_of_row(audit->keys, row), index, row });
	audit->blocks += block->size != 0;
	audit->blocks_without_line += block->size && f->uses.count == before;
	f->blocks_with_line += f->uses.count > before;
}

static int compare_uses(const void *left, const void *right)
{
	const struct use *a = left, *b = right;

	if (a->key.context != b->key.context)
		return PGO_COMPARE(a->key.context, b->key.context);
	if (a->key.line != b->key.line)
		return PGO_COMPARE(a->key.line, b->key.line);
	if (a->key.fields != b->key.fields)
		return PGO_COMPARE(a->key.fields, b->key.fields);
	return PGO_COMPARE(a->row->start, b->row->start);
}

/*
 * Gathers the blocks of the uses from `first` on that had one key after `pass`. Returns their end.
 */
static size_t gather(struct function_audit *f, size_t first, enum pgo_fs_pass pass)
{
	struct profile_key key = f->uses.items[first].key;
	uint32_t fields = discriminator_key_fields_after(f->audit->keys, key, pass);
	size_t end = first;

	f->members.count = 0;
	f->groups++;
	for (; end < f->uses.count; end++) {
		const struct use *use = &f->uses.items[end];

		if (use->key.context != key.context || use->key.line != key.line ||
		    discriminator_key_fields_after(f->audit->keys, use->key, pass) != fields)
			break;
		if (f->blocks[use->block].group != f->groups)
			vec_push(&f->members, use->block);
		f->blocks[use->block].group = f->groups;
	}
	return end;
}

static int compare_holders(const void *left, const void *right)
{
	const struct key_holder *a = left, *b = right;

	return PGO_COMPARE(a->address, b->address);
}

static void list_key(struct function_audit *f, const struct source_row *row)
{
	struct discriminator_sharing *audit = f->audit;
	struct shared_key key = { f->function->name, row, audit->holders.count, f->members.count };

	for (size_t i = 0; i < f->members.count; i++) {
		const struct pgo_block *block = &f->record->blocks[f->members.items[i]];
		struct pgo_count count = heat_trusted_count(
			f->function, pgo_function_block_count(f->function, f->record, block));

		vec_push(&audit->holders,
			 (struct key_holder){ block->id, pgo_block_address(f->record, block),
					      count });
		if (!i || count.value < key.min_count.value)
			key.min_count = count;
		if (!i || count.value > key.max_count.value)
			key.max_count = count;
	}
	pgo_sort(audit->holders.items + key.first_holder, key.holder_count,
		 sizeof(struct key_holder), compare_holders);
	vec_push(&audit->shared, key);
}

/* A pass only ever parts keys, so a block that has a key of its own keeps it. */
static void audit_pass(struct function_audit *f, enum pgo_fs_pass pass, size_t *blocks_with_own_key)
{
	struct pass_sharing *sharing = &f->audit->passes[pass];

	for (size_t first = 0, end; first < f->uses.count; first = end) {
		end = gather(f, first, pass);
		sharing->keys++;
		sharing->most_blocks = PGO_MAX(sharing->most_blocks, f->members.count);
		if (f->members.count == 1) {
			struct block_state *owner = &f->blocks[f->members.items[0]];

			*blocks_with_own_key += !owner->has_own_key;
			owner->has_own_key = true;
			continue;
		}
		sharing->shared_keys++;
		if (pass == f->audit->listed_pass)
			list_key(f, f->uses.items[first].row);
	}
	sharing->keyless_blocks += f->blocks_with_line - *blocks_with_own_key;
}

static void audit_function(struct discriminator_sharing *audit, const struct pgo_function *function,
			   const struct pgo_record *record)
{
	struct function_audit f = { audit, function, record };
	size_t blocks_with_own_key = 0;

	f.blocks = memory_array(record->block_count, sizeof(*f.blocks));
	for (uint32_t i = 0; i < record->block_count; i++)
		collect_uses(&f, i);
	pgo_vec_sort(&f.uses, compare_uses);
	for (size_t pass = 0; pass < passes_of(audit->keys->encoding); pass++)
		audit_pass(&f, pass, &blocks_with_own_key);
	free(f.blocks);
	pgo_vec_deinit(&f.uses);
	pgo_vec_deinit(&f.members);
}

static int compare_shared_keys(const void *left, const void *right)
{
	const struct shared_key *a = left, *b = right;
	uint64_t lost_by_a = count_difference(a).value, lost_by_b = count_difference(b).value;

	if (lost_by_a != lost_by_b)
		return PGO_COMPARE(lost_by_b, lost_by_a);
	if (a->holder_count != b->holder_count)
		return PGO_COMPARE(b->holder_count, a->holder_count);
	return PGO_COMPARE(a->first_holder, b->first_holder);
}

void discriminator_sharing_find(struct discriminator_sharing *audit, struct binary *binary)
{
	for (size_t i = 0; i < binary->selected.count; i++) {
		const struct pgo_function *function = binary_function(binary, i);
		const struct pgo_record *record;

		if (pgo_function_is_live(function) && (record = binary_record(binary, function)))
			audit_function(audit, function, record);
	}
	pgo_vec_sort(&audit->shared, compare_shared_keys);
}

void discriminator_sharing_deinit(struct discriminator_sharing *audit)
{
	pgo_vec_deinit(&audit->shared);
	pgo_vec_deinit(&audit->holders);
}
