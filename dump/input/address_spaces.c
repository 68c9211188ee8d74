/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/address_spaces.h"

#include "support/memory.h"

static uint64_t *space_of(struct address_spaces *set, uint64_t process)
{
	return must_have(pgo_map_insert(&set->spaces, process, 0, 0));
}

void address_spaces_add_thread(struct address_spaces *set, uint64_t process, uint64_t thread)
{
	*(uint64_t *)must_have(pgo_map_insert(&set->processes, thread, 0, 0)) = process;
}

static void extend(struct address_spaces *set, uint64_t process, struct file_mapping mapping)
{
	uint64_t *space = space_of(set, process);

	mapping.older = (address_space)*space;
	vec_push(&set->mappings, mapping);
	*space = set->mappings.count;
}

void address_spaces_map(struct address_spaces *set, uint64_t process, struct file_mapping mapping)
{
	extend(set, process, mapping);
	extend(set, ANY_PROCESS, mapping);
}

void address_spaces_fork(struct address_spaces *set, uint64_t parent, uint64_t child)
{
	uint64_t inherited = *space_of(set, parent);

	*space_of(set, child) = inherited;
}

void address_spaces_exec(struct address_spaces *set, uint64_t process)
{
	*space_of(set, process) = 0;
}

bool address_spaces_find(const struct address_spaces *set, uint64_t task, address_space *ret)
{
	const uint64_t *process = pgo_map_find(&set->processes, task, 0);
	const uint64_t *space = pgo_map_find(&set->spaces, process ? *process : task, 0);

	if (space)
		*ret = (address_space)*space;
	return space;
}

static address_space search(const struct address_spaces *set, address_space space, uint64_t page)
{
	for (size_t tried = 0; space && tried < MAX_MAPPINGS; tried++) {
		const struct file_mapping *mapping = &set->mappings.items[space - 1];

		if (page >= mapping->start >> PAGE_BITS &&
		    page << PAGE_BITS < pgo_add_sat(mapping->start, mapping->size))
			return space;
		space = mapping->older;
	}
	return 0;
}

struct trace_place address_spaces_locate(struct address_spaces *set, address_space space,
					 uint64_t address)
{
	uint64_t page = address >> PAGE_BITS;
	struct page_owner *owner = &set->pages[(page ^ space) % REMEMBERED_PAGES];

	if (owner->page != page || owner->space != space)
		*owner = (struct page_owner){ page, space, search(set, space, page) };
	if (!owner->found)
		return (struct trace_place){ PGO_NO_INDEX, 0 };

	const struct file_mapping *mapping = &set->mappings.items[owner->found - 1];

	return (struct trace_place){
		mapping->object, (address - mapping->start + mapping->file_offset) & ~TRACE_RUN_TIME
	};
}

void address_spaces_free(struct address_spaces *set)
{
	pgo_vec_free(&set->mappings);
	pgo_map_free(&set->spaces);
	pgo_map_free(&set->processes);
}
