/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An ELF file, as every command opens it. A struct binary owns the file, its separate debug file,
 * its inventory, its DWARF and its disassembler, and loads each when it is first asked for.
 *
 * Start with binary.c. The rest of this folder is what the features build on: source positions
 * (source_map.h), instructions (instruction.h), control-flow graphs (cfg.h) and heat (heat.h).
 */
#ifndef PGOMETA_BINARY_BINARY_H
#define PGOMETA_BINARY_BINARY_H

#include "binary/build_evidence.h"
#include "binary/instruction.h"
#include "binary/selection.h"
#include "binary/source_map.h"
#include "codec/inventory.h"
#include "elf/object.h"
#include "profile/profile_index.h"
#include "support/text.h"

/* Messages do not name the file. */
struct binary {
	const char *path;
	const char *member;		   /* of an archive, or NULL */
	const struct selection *selection; /* everything; narrow it before loading the inventory */
	string_list debug_directories;
	/* To weigh the inventory against when it is loaded, or NULL. */
	const struct pgo_profile_index *profile;

	struct pgo_object *file;  /* the one that the user named, which has the code */
	struct pgo_object *obj;	  /* where symbols and metadata are read: `file` or `debug_file` */
	bool is_mapped;		  /* `file` lies in a file that is mapped, and not on the heap */
	struct pgo_bytes mapping; /* of `file`, unless the caller holds its image */

	bool debug_file_sought;
	char *debug_path; /* or NULL */
	struct pgo_object *debug_file;

	struct pgo_inventory *inventory;
	PGO_VEC(uint32_t) selected; /* in the inventory's functions, in their order */
	struct pgo_reader *reader;
	bool matched; /* a view found something selected, if not in the inventory */

	struct debug_info *debug_info;
	struct decoder *decoder;
	struct build_evidence *evidence;
	struct pgo_names evidence_strings;

	struct pgo_error failure; /* the first thing that was asked for in vain, or PGO_OK */
};

/* Says what the file is, if it is not ELF. Call binary_deinit after a failure too. */
bool binary_open(struct binary *ret, const char *path, string_list debug_directories,
		 struct pgo_error *err);
/* The same for a file or a member that is in memory already, and outlives *ret. */
bool binary_open_image(struct binary *ret, const char *path, const char *member,
		       struct pgo_bytes image, string_list debug_directories,
		       struct pgo_error *err);
/* Accepts a zeroed binary. */
void binary_deinit(struct binary *binary);

/*
 * If stripping took symbols or metadata that the debug file has, makes that the binary's `obj`.
 * Returns whether it is. binary_load_inventory and cfg_load call this themselves.
 */
bool binary_use_debug_file(struct binary *binary);

enum binary_flag {
	BINARY_CHECK = 1 << 0, /* apply the rules, if the link did not */
	/*
	 * Only the selected functions are needed, and neither calls nor findings. The inventory may
	 * then hold just those, found through the indexes of .pgometa.
	 */
	BINARY_SELECTION_ONLY = 1 << 1,
	BINARY_NO_NAMES = 1 << 2, /* no function will be shown or selected by name */
	BINARY_NO_DEBUG_FILE = 1 << 3
};

/* Loads the inventory and finds the selected functions. Later calls do nothing. */
bool binary_load_inventory(struct binary *binary, unsigned flags, struct pgo_error *err);

/*
 * The source positions, from the file or its debug file. If there are none, the result is NULL and
 * *err, unless that is NULL, says what to do. Damage leaves them incomplete; see below.
 */
struct source_map *binary_source(struct binary *binary, struct pgo_error *err);
/* `options` is objdump's -M, or NULL. The fault is PGO_E_FORMAT if the machine is unknown. */
struct decoder *binary_decoder(struct binary *binary, const char *options, struct pgo_error *err);
/* What the file and its debug file record of their build. */
const struct build_evidence *binary_evidence(struct binary *binary);

/* Lets the system drop these bytes from memory, if they are part of the file. They stay readable.
 */
void binary_drop_pages(const struct binary *binary, struct pgo_bytes bytes);

/* Damage shows only as the parts are read, so ask after their last use. NULL if there was none. */
const struct pgo_error *binary_damage(const struct binary *binary);
/* For results that need every part whole. Also fails if the inventory reports damage. */
bool binary_check_intact(const struct binary *binary, struct pgo_error *err);
void binary_fail(struct binary *binary, const struct pgo_error *err);

static inline const struct pgo_function *binary_function(const struct binary *binary, size_t i)
{
	return &binary->inventory->functions.items[binary->selected.items[i]];
}

/* Valid until the next call. NULL if it is damaged. */
const struct pgo_record *binary_record(struct binary *binary, const struct pgo_function *function);
/* The same, but with the frequencies that the compiler stored even where they need repair. */
const struct pgo_record *binary_stored_record(struct binary *binary,
					      const struct pgo_function *function);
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
