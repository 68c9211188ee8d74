/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Where machine code came from: its source position and the calls that were inlined on the way.
 * binary/debug_info.h makes a map; all that a lookup returns lasts as long as the map. Lookups load
 * compilation units on demand, so only one thread may use a map.
 */
#ifndef PGOMETA_BINARY_SOURCE_MAP_H
#define PGOMETA_BINARY_SOURCE_MAP_H

#include <pgometa/error.h>

#include "base/vec.h"
#include "codec/discriminator.h"

struct source_position {
	const char *file; /* or NULL. Within a map, equal paths are equal pointers. */
	uint32_t line;	  /* 0: the compiler attributes the code to no line */
	uint32_t column;
	uint32_t discriminator; /* as stored; see codec/discriminator.h */
};

/* A function's own code, or one inlined copy of it. */
struct source_scope {
	const char *function; /* the linkage name, else the name, else NULL */
	uint32_t decl_line;
	uint32_t depth;			   /* the number of callers */
	const struct source_scope *caller; /* NULL unless inlined */
	struct source_position call;	   /* in the caller */
};

/* A row of the line table, cut where the inline stack changes. Never empty. */
struct source_row {
	uint64_t start, end;
	struct source_position position;
	const struct source_scope *scope; /* the innermost; NULL outside any known function */
};

struct source_frame {
	const char *function; /* as in struct source_scope */
	uint32_t decl_line;
	struct source_position position; /* of the code itself, or of the inlined call */
};

/* Innermost first. Starts zeroed, can be reused, and is freed with pgo_vec_deinit. */
typedef PGO_VEC(struct source_frame) source_stack;

/* In address order, without overlap. */
typedef PGO_VEC(struct source_row) source_rows;

/* The code from `start` to `end` belongs to the item numbered `owner`. */
struct source_range {
	uint64_t start, end;
	uint32_t owner;
	uint32_t depth; /* of nested ranges, the deepest counts */
};

typedef PGO_VEC(struct source_range) source_ranges;

struct source_map {
	source_ranges units; /* in address order, without overlap */
	/* The rows of the unit that owns a range. None, with `error` set, if it is damaged. */
	const source_rows *(*load_unit)(struct source_map *map, uint32_t owner);

	/* For a relocatable object, the address that the map assumes for each section. */
	uint64_t *section_addresses;
	size_t section_count;
	source_ranges sections; /* the same, in address order and owned by the section's index */

	/* What the file's sections and symbols say of its discriminators; plain if nothing. */
	enum pgo_discriminator_encoding encoding;

	/*
	 * A unit that was loaded has its scopes in a .dwo file that libdw could not find or read.
	 */
	bool lacks_split_units;

	/* The first damage that a lookup met, or PGO_OK. Look at it after the last lookup. */
	struct pgo_error error;
};

/* The address to look up: `offset` itself in a linked file, whatever the section. */
uint64_t source_address(const struct source_map *map, uint32_t section, uint64_t offset);

/* The reverse: makes *address an offset, and gives its section. 0 in a linked file. */
uint32_t source_section_of(const struct source_map *map, uint64_t *address);

/* The row that holds `address`, or NULL. The lookups accept a NULL map, which holds nothing. */
const struct source_row *source_row_at(struct source_map *map, uint64_t address);

/* The first row with code from `start` to `end`, or NULL. It may reach past either. */
const struct source_row *source_first_row(struct source_map *map, uint64_t start, uint64_t end);

/* All the rows of the compilation unit that holds `address`, at which there must be a row. */
const source_rows *source_unit_at(struct source_map *map, uint64_t address);

#define SOURCE_FOR_EACH_ROW(row, map, start, limit)                                   \
	for (const struct source_row *row = source_first_row(map, start, limit); row; \
	     row = source_first_row(map, row->end, limit))

/* The scope of the function whose code the row is, or NULL. Accepts NULL. */
const struct source_scope *source_outermost(const struct source_row *row);
/* The name of that function at `address`, or NULL. */
const char *source_function_at(struct source_map *map, uint64_t address);

/* Replaces *stack with the frames of a row, or with none for NULL. */
void source_stack_of(const struct source_row *row, source_stack *stack);

/* The line as sample profiles count it: from the start of its function, in 16 bits. */
static inline uint32_t source_line_offset(uint32_t line, uint32_t decl_line)
{
	return (line - decl_line) & 0xffff;
}

/* Sorts the ranges and removes overlap. The deepest wins, and then the lowest owner. */
void source_flatten(source_ranges *ranges);

/* Where the function at `address` is defined. The file is NULL if that is not known. */
struct source_position source_position_of_function(struct source_map *source, uint64_t address);

#endif
