/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which file each traced process has mapped where. A zeroed set is empty. */
#ifndef PGOMETA_TRACE_ADDRESS_SPACES_H
#define PGOMETA_TRACE_ADDRESS_SPACES_H

#include "base/map.h"
#include "trace/trace.h"

/* Stands for a process whose ID the trace does not give; it has everybody's mappings. */
#define ANY_PROCESS UINT64_MAX

/*
 * A process's mappings at some moment: the root, plus 1, of a binary tree over page numbers; or 0
 * for none. Nodes never change, so spaces share them and taking one copies nothing.
 */
typedef uint32_t address_space;

struct page_node {
	address_space halves[2];
	uint32_t mapping; /* plus 1, of the pages that no node below has one for */
};

struct file_mapping {
	uint64_t start, size, file_offset;
	uint32_t object;
};

/* Remembers a search. */
struct page_owner {
	uint64_t page;
	address_space space;
	uint32_t found; /* a mapping, plus 1 */
};

enum {
	PAGE_BITS = 12,
	PAGE_NUMBER_BITS = 64 - PAGE_BITS,
	REMEMBERED_PAGES = 4096
};

struct address_spaces {
	PGO_VEC(struct file_mapping) mappings;
	PGO_VEC(struct page_node) nodes;
	struct pgo_map spaces;	  /* (process, 0) -> address_space */
	struct pgo_map processes; /* (thread, 0) -> process */
	struct page_owner pages[REMEMBERED_PAGES];
};

void address_spaces_add_thread(struct address_spaces *set, uint64_t process, uint64_t thread);
void address_spaces_map(struct address_spaces *set, uint64_t process, struct file_mapping mapping);
void address_spaces_fork(struct address_spaces *set, uint64_t parent, uint64_t child);
void address_spaces_exec(struct address_spaces *set, uint64_t process);

/* The space of a process or thread, or false if it is not known. */
bool address_spaces_find(const struct address_spaces *set, uint64_t task, address_space *ret);

/* The object and the offset in its file; the object is PGO_NO_INDEX if nothing is mapped there. */
struct trace_place address_spaces_locate(struct address_spaces *set, address_space space,
					 uint64_t address);

void address_spaces_deinit(struct address_spaces *set);

#endif
