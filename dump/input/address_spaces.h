/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which file each traced process has mapped where. A zeroed set is empty. */
#ifndef PGOMETA_INPUT_ADDRESS_SPACES_H
#define PGOMETA_INPUT_ADDRESS_SPACES_H

#include "base/map.h"
#include "model/trace.h"

/* Linux's own default limit. Of a process's mappings, only so many of the newest count. */
#define MAX_MAPPINGS 65530

/* Stands for a process whose ID the trace does not give; it has everybody's mappings. */
#define ANY_PROCESS UINT64_MAX

/* A process's mappings at some moment. Taking one copies nothing. 0 has none. */
typedef uint32_t address_space;

struct file_mapping {
	uint64_t start, size, file_offset;
	uint32_t object;
	address_space older;
};

/* Remembers that in `space`, `page` belongs to the newest mapping of `found`. */
struct page_owner {
	uint64_t page;
	address_space space, found;
};

enum {
	PAGE_BITS = 12,
	REMEMBERED_PAGES = 4096
};

struct address_spaces {
	PGO_VEC(struct file_mapping) mappings; /* an address_space is an index plus 1 */
	struct pgo_map spaces;		       /* (process, 0) -> address_space */
	struct pgo_map processes;	       /* (thread, 0) -> process */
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

void address_spaces_free(struct address_spaces *set);

#endif
