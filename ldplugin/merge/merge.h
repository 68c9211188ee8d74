/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Turns a link's inputs and output into an inventory. Nothing here prints or writes;
 * merge/finish_link.h does that. The first failure is remembered, and reported by merge_check.
 */
#ifndef PGOMETA_MERGE_MERGE_H
#define PGOMETA_MERGE_MERGE_H

#include "codec/inventory.h"
#include "elf/object.h"
#include "toolchain/map_flags.h"

/* How sure it is that an input takes part. If one is added again, the surest role counts. */
enum merge_role {
	MERGE_PREFETCHED,      /* worth reading ahead, but left out unless it is added again */
	MERGE_UNLESS_LAZY,     /* it may lie unused after --start-lib: the output must show */
	MERGE_UNLESS_SEARCHED, /* ld.bfd may only have searched it for a COMMON symbol */
	MERGE_LINKED
};

/* The role of a file that a GNU linker shows to a plugin, without saying whether it is used. */
static inline enum merge_role merge_role_of_shown_file(bool is_gold, uint64_t offset)
{
	if (is_gold)
		return offset ? MERGE_LINKED : MERGE_UNLESS_LAZY;
	return offset ? MERGE_UNLESS_SEARCHED : MERGE_LINKED;
}

/* The strings are copied. */
struct merge_source {
	const char *path;   /* of an object, or of an archive */
	const char *member; /* in an archive, thin or not: its name as a linker prints it */
	uint64_t offset;    /* or else, if not 0, where its data starts */
	enum merge_role role;
	bool generated; /* by link-time optimisation */
	bool claimed;	/* by link-time optimisation, so any machine code in it goes unused */
	struct pgo_bytes image; /* if set, the object is borrowed from here and no file is opened */
};

struct merge;

/* With `threaded`, work is spread over several threads. NULL if memory ran out. */
struct merge *merge_create(bool threaded);
/* Accepts NULL. */
void merge_destroy(struct merge *merge);

/*
 * Add inputs in the order in which the linker loads them; one that was only prefetched takes its
 * place in that order when it is next added. The file may be deleted afterwards. LLVM's bitcode and
 * GCC's LTO objects are inputs too, of which only the unit record is read.
 *
 * Returns the input's number. PGO_NO_INDEX means that the file is no object of any such kind, that
 * several members have the name (all are then taken, unless lazy), or a failure.
 */
uint32_t merge_add_input(struct merge *merge, const struct merge_source *source);

/* Says, from a linker's map, where a section of code went. Accepts PGO_NO_INDEX. */
void merge_place(struct merge *merge, uint32_t input, const char *section, uint64_t address,
		 uint64_t size);

/* Says that the linker need not lay code out as the GNU linkers do, by the order of the inputs. */
void merge_note_unknown_order(struct merge *merge);
/* Says that of an ELF object that also holds LLVM bitcode, the linker takes the bitcode. */
void merge_note_fat_lto_objects(struct merge *merge);

/*
 * The link flags that make LLVM's link-time optimisation write a block map. -Wl would split the
 * last one at its commas.
 */
#define MERGE_LTO_FLAGS_GOLD \
	"-Wl,-plugin-opt=" MAP_FLAGS_BACKEND " -Xlinker -plugin-opt=" MAP_FLAGS_COUNTS
#define MERGE_LTO_FLAGS_LLD "-Wl," MAP_FLAGS_LLD " -Xlinker -plugin-opt=" MAP_FLAGS_COUNTS

/*
 * Says that LLVM may generate code in this link. `flags`, borrowed, are advised if it has no map.
 */
void merge_expect_lto(struct merge *merge, const char *flags);

/*
 * Says that some inputs cannot be seen, so that a link with a profile cannot pass. `cure`,
 * borrowed, tells the user how to make them visible, as in "link with pgometa-link".
 */
void merge_note_hidden_inputs(struct merge *merge, const char *cure);

/*
 * Call it once. The inventory belongs to the merge and borrows from `obj`, the output; its verdict
 * is left to the caller.
 */
struct pgo_inventory *merge_check(struct merge *merge, struct pgo_object *obj,
				  struct pgo_error *err);

/* After merge_check: what ties a .pgometa to the output. It borrows from that. */
bool merge_identity(const struct merge *merge, struct pgo_identity *ret, struct pgo_error *err);

/* In place of merge_check, if the linker failed: findings that may explain it, or NULL. */
const struct pgo_inventory *merge_check_failure(struct merge *merge);

#endif
