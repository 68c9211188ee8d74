/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inside of an object: its header and sections. */
#ifndef PGOMETA_ELF_OBJECT_H
#define PGOMETA_ELF_OBJECT_H

#include <elf.h>
#include <libelf.h>

#include <pgometa/object.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/map.h"
#include "base/vec.h"

/* Choose sections by type, never by name, and expect several of a type. */
#define SHT_LLVM_CALL_GRAPH_PROFILE_V0 0x6fff4c02
#define SHT_LLVM_BB_ADDR_MAP_V0 0x6fff4c08
#define SHT_LLVM_CALL_GRAPH_PROFILE 0x6fff4c09
#define SHT_LLVM_BB_ADDR_MAP 0x6fff4c0a
#ifndef SHT_CREL
#define SHT_CREL 0x40000014
#endif

/*
 * A file's compressed sections may grow to this many times its size, or to the floor if more. Debug
 * sections get more room: they compress better, and far less is built from each byte.
 */
#define PGO_MAX_INFLATION 20
#define PGO_MAX_DEBUG_INFLATION 200
#define PGO_INFLATION_FLOOR ((uint64_t)16 << 20)
#define PGO_DEBUG_INFLATION_FLOOR ((uint64_t)256 << 20)

struct pgo_section {
	const char *name; /* never NULL */
	uint32_t type, link, info;
	uint64_t flags, address, offset, size;
	uint32_t relocations;	      /* the section that relocates this one, or 0 */
	uint32_t earlier_relocations; /* of a relocation section: another with its target, or 0 */
	struct pgo_bytes inflated;    /* owned; see pgo_section_data */
};

/* What came of reading something that an object reads only once. Zeroed, it is still to be read. */
struct pgo_once {
	bool succeeded;
	const struct pgo_error *failure;
};

struct pgo_object {
	struct pgo_bytes image;
	struct pgo_target target;
	uint16_t type; /* ET_* */
	const char *build_id;

	struct pgo_section *sections; /* by ELF index, so the first is the null section */
	uint32_t section_count;
	uint32_t section_names;	  /* the section that holds them, or 0 */
	uint64_t section_table;	  /* its offset in the file */
	PGO_VEC(uint32_t) maps;	  /* the block map sections */
	PGO_VEC(uint32_t) code;	  /* the allocated, executable sections, by address */
	PGO_VEC(uint32_t) loaded; /* in a linked file, all allocated sections, by address */
	bool has_overlays;	  /* in a linked file, code sections that share addresses */

	/* See elf/symbols.h. */
	struct pgo_once symbols_loaded;
	uint32_t symbol_table; /* .symtab, else .dynsym, else 0 */
	PGO_VEC(struct pgo_symbol) symbols;
	struct pgo_once symbols_indexed;
	PGO_VEC(struct pgo_symbol_place) symbols_by_place;

	/* See elf/bolt.h. */
	bool rewritten_by_bolt;
	bool bolt_replaced_text;

	/* See elf/gcc_functions.h. */
	struct pgo_once gcc_functions_loaded;
	struct pgo_map gcc_functions;

	struct Elf *elf; /* libelf's handle */
	bool owns_image;
	bool drops_pages; /* see pgo_object_drop_pages */
	uint64_t inflated_bytes, inflated_debug_bytes;
	struct pgo_arena arena;
};

static inline bool pgo_is_elf(struct pgo_bytes bytes)
{
	return pgo_bytes_start_with(bytes, ELFMAG);
}

static inline bool pgo_object_is_relocatable(const struct pgo_object *obj)
{
	return obj->type == ET_REL;
}

static inline bool pgo_object_is_stripped(const struct pgo_object *obj)
{
	return obj->sections[obj->symbol_table].type != SHT_SYMTAB;
}

static inline bool pgo_section_is_code(const struct pgo_section *section)
{
	return (section->flags & SHF_ALLOC) && (section->flags & SHF_EXECINSTR);
}

/* For a family such as ".text.exit": that name, or one such as ".text.exit.f". */
static inline bool pgo_section_name_is_in(const char *name, const char *family)
{
	size_t length = strlen(family);

	return strncmp(name, family, length) == 0 && (!name[length] || name[length] == '.');
}

/* How much of a large section is read before its pages are dropped. */
#define PGO_PAGE_WINDOW ((size_t)2 << 20)

/*
 * If obj->drops_pages, takes bytes of a mapped file out of the process's resident memory. They can
 * still be read, at the cost of a page fault.
 */
void pgo_object_drop_pages(const struct pgo_object *obj, struct pgo_bytes bytes);

/* Calls `load`, or repeats its earlier result. Only after a lack of memory does it try again. */
bool pgo_object_load_once(struct pgo_object *obj, struct pgo_once *once,
			  bool (*load)(struct pgo_object *, struct pgo_error *),
			  struct pgo_error *err);

/* The first section of that name, or 0. */
uint32_t pgo_section_named(const struct pgo_object *obj, const char *name);
/* In a linked file, the code section that holds `address` or ends there; else 0. */
uint32_t pgo_code_section_at(const struct pgo_object *obj, uint64_t address);
/* Likewise, for data as well as code. */
uint32_t pgo_section_at(const struct pgo_object *obj, uint64_t address);

/* The contents, decompressed if need be, and empty for SHT_NOBITS. They last as long as `obj`. */
bool pgo_section_data(struct pgo_object *obj, uint32_t index, struct pgo_bytes *ret,
		      struct pgo_error *err);

/* The same, as they lie in the file. */
bool pgo_section_stored_data(const struct pgo_object *obj, uint32_t index, struct pgo_bytes *ret,
			     struct pgo_error *err);

/* A table of ELF structures, for libelf's accessors. */
Elf_Data *pgo_section_converted(const struct pgo_object *obj, uint32_t index,
				struct pgo_error *err);

/* Refuses a table that does not end in a NUL, as libelf would search its tail for each name. */
bool pgo_string_table_check(const struct pgo_object *obj, size_t index, struct pgo_error *err);

/* The descriptor of the first note of that owner and type; its data is NULL if there is none. */
struct pgo_bytes pgo_object_note(const struct pgo_object *obj, const char *owner, uint32_t type);
/* The same, within one section. */
struct pgo_bytes pgo_section_note(const struct pgo_object *obj, uint32_t index, const char *owner,
				  uint32_t type);

/* Sets *err to libelf's last error, after `what`, and yields false. */
void pgo_error_set_libelf(struct pgo_error *err, const char *what);
#define pgo_fail_libelf(err, what) (pgo_error_set_libelf(err, what), pgo_false())

#endif
