/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One ELF file that is being dumped, and the functions that the user asked about. */
#ifndef PGOMETA_BINARY_BINARY_H
#define PGOMETA_BINARY_BINARY_H

#include "codec/inventory.h"
#include "elf/object.h"

/* A function must meet each kind of condition that is given. Zeroed, it selects all. */
struct selection {
	/* Names or globs. One must fit the symbol, or its demangled name with or without
	 * parameters. */
	const char *const *patterns;
	size_t pattern_count;
	struct pgo_count address; /* it holds this address */
};

static inline bool selection_is_all(const struct selection *selection)
{
	return !selection->pattern_count && !selection->address.known;
}

/* Whether it is an address or one symbol, which the indexes of .pgometa can look up. */
bool selection_is_exact(const struct selection *selection);
bool selection_fits_name(const struct selection *selection, const char *name);
/* Whether the record holds the address, if one is given. */
bool selection_fits_record(const struct selection *selection, const struct pgo_record *record);

/* Set the first four members and zero the rest. */
struct binary {
	const char *path;
	const char *member; /* of an archive, or NULL */
	struct pgo_object *obj;
	const struct selection *selection;

	struct pgo_object *stripped; /* if not NULL, the file at `path`; `obj` is its debug file */
	struct pgo_inventory *inventory;
	PGO_VEC(uint32_t) selected; /* in the inventory's functions, in their order */
	struct pgo_reader *reader;

	bool matched; /* a view found something selected, if not in the inventory */
	/* The first thing that a view asked for and could not get. */
	bool failed;
	struct pgo_error failure;
};

enum binary_flag {
	BINARY_CHECK = 1 << 0, /* apply the rules, if the link did not */
	/*
	 * Only the selected functions are needed, and neither calls nor findings. The inventory may
	 * then hold just those, found through the indexes of .pgometa.
	 */
	BINARY_SELECTION_ONLY = 1 << 1,
	BINARY_NO_NAMES = 1 << 2 /* no function will be shown or selected by name */
};

/* Unload it after a failure too. */
bool binary_load_inventory(struct binary *binary, unsigned flags, struct pgo_error *err);
/* Leaves `obj` and `stripped` to the caller. */
void binary_deinit(struct binary *binary);

static inline const struct pgo_function *binary_function(const struct binary *binary, size_t i)
{
	return &binary->inventory->functions.items[binary->selected.items[i]];
}

/* The file that the user named, which has the code. */
static inline struct pgo_object *binary_file(const struct binary *binary)
{
	return binary->stripped ? binary->stripped : binary->obj;
}

void binary_fail(struct binary *binary, const struct pgo_error *err);
/* Valid until the next call. NULL, with binary->failed set, if it cannot be read. */
const struct pgo_record *binary_record(struct binary *binary, const struct pgo_function *function);
/* Whether the call's caller or callee is selected. */
bool binary_selects_call(const struct binary *binary, const struct pgo_call *call);
/* The name of the function's input, or NULL. */
const char *binary_input_of(const struct binary *binary, const struct pgo_function *function);

static inline bool block_holds(const struct pgo_record *record, const struct pgo_block *block,
			       uint64_t address)
{
	return address - pgo_block_address(record, block) < block->size;
}

#endif
