/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/address_spaces.h"

#include "support/memory.h"

static uint64_t *space_of(struct address_spaces *set, uint64_t process)
{
	return must_have(pgo_map_insert(&set->spaces, process, 0, 0));
}

void address_spaces_add_thread(struct address_spaces *set, uint64_t process, uint64_t thread)
{
	*(uint64_t *)must_have(pgo_map_insert(&set->processes, thread, 0, 0)) = process;
}

/* The pages of the newest mapping. */
struct page_span {
	uint64_t first, last;
};

static struct page_node node_of(const struct address_spaces *set, address_space space)
{
	return space ? set->nodes.items[space - 1] : (struct page_node){ 0 };
}

/* A copy of `space`, which is for the 2^bits pages from `start`, with that mapping laid over it. */
static address_space overlay(struct address_spaces *set, address_space space, uint64_t start,
			     unsigned bits, struct page_span span)
{
	uint64_t last = start + ((uint64_t)1 << bits) - 1;
	struct page_node node = { .mapping = (uint32_t)set->mappings.count };

	if (span.last < start || span.first > last)
		return space;
	if (bits && (span.first > start || span.last < last)) {
		node = node_of(set, space);
		for (uint64_t half = 0; half < 2; half++)
			node.halves[half] = overlay(set, node.halves[half],
						    start + (half << (bits - 1)), bits - 1, span);
	}
	must(set->nodes.count < UINT32_MAX);
	vec_push(&set->nodes, node);
	return (address_space)set->nodes.count;
}

static void extend(struct address_spaces *set, uint64_t process, struct page_span span)
{
	uint64_t *space = space_of(set, process);

	*space = overlay(set, (address_space)*space, 0, PAGE_NUMBER_BITS, span);
}

void address_spaces_map(struct address_spaces *set, uint64_t process, struct file_mapping mapping)
{
	struct page_span span = { mapping.start >> PAGE_BITS,
				  (pgo_add_sat(mapping.start, mapping.size) - 1) >> PAGE_BITS };

	vec_push(&set->mappings, mapping);
	if (!mapping.size)
		return;
	extend(set, process, span);
	extend(set, ANY_PROCESS, span);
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

/* A mapping that covers a node drops the nodes below it, so the deepest is the newest. */
static uint32_t search(const struct address_spaces *set, address_space space, uint64_t page)
{
	uint32_t found = 0;

	for (uint64_t bit = (uint64_t)1 << (PAGE_NUMBER_BITS - 1); space; bit >>= 1) {
		struct page_node node = node_of(set, space);

		found = node.mapping ? node.mapping : found;
		space = node.halves[(page & bit) != 0];
	}
	return found;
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

void address_spaces_deinit(struct address_spaces *set)
{
	pgo_vec_deinit(&set->mappings);
	pgo_vec_deinit(&set->nodes);
	pgo_map_deinit(&set->spaces);
	pgo_map_deinit(&set->processes);
}
