/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a link remembers of one object, once the file is closed again. */
#ifndef PGOMETA_MERGE_INPUT_H
#define PGOMETA_MERGE_INPUT_H

#include "elf/symbols.h"
#include "merge/merge.h"
#include "producers/facts.h"
#include "producers/placement.h"

/* One input's copy of a function. Several inputs can have a copy of an inline or weak one. */
struct merge_copy {
	uint64_t fingerprint;
	uint64_t name_hash;
	uint64_t section_hash; /* of the section's name */
	uint32_t section;
	uint8_t rank; /* of the section's name: the GNU linkers lay out lower ranks first */
	bool local, weak;
};

/* A global symbol that an input defines. */
struct merge_definition {
	uint64_t name_hash;
	uint32_t size;	   /* its low bits */
	uint32_t function; /* or PGO_NO_INDEX */
	bool weak;	   /* or in a COMDAT group */
	bool grouped;
	bool plain; /* a function in plain .text, in an object without a block map */
};

struct merge_checksum {
	const char *name;
	uint64_t guid, checksum;
};

enum merge_contents {
	MERGE_MACHINE_CODE,
	MERGE_IR, /* for link-time optimisation: LLVM's bitcode, or a slim object of GCC's */
	MERGE_FAT_GCC_LTO, /* both */
	MERGE_FAT_LLVM_LTO
};

struct merge_input {
	/* Known when it is added. */
	const char *path;
	const char *member; /* or NULL */
	enum merge_role role;
	bool generated, claimed;
	bool runtime;	  /* part of the toolchain; reading it may show that too */
	uint64_t arrival; /* orders the inputs */
	struct pgo_bytes image;
	bool owns_image;

	/* Filled by merge_input_read. */
	bool failed;			/* for lack of memory */
	struct pgo_inventory inventory; /* its arena holds every string below */
	struct pgo_facts facts;
	PGO_VEC(struct merge_copy) copies; /* one for each of the inventory's functions */
	struct pgo_outlines outlines;	   /* likewise, unless the linker changes the records */
	PGO_VEC(uint32_t) outline_keys;	   /* for each; see merge_outline_key */
	PGO_VEC(struct merge_definition) definitions; /* by their hashes */
	PGO_VEC(struct merge_checksum) checksums;     /* of pseudo probes; no static functions */
	const char *producer, *source_file, *first_function; /* or NULL */
	uint64_t code_bytes, placed_bytes[PGO_PLACEMENT_COUNT];
	uint64_t unmapped_bytes; /* of functions that "ld -r" joined with others that have a map */
	/* Without a unit record: the hashes of the names whose address it takes, if it says. */
	PGO_VEC(uint64_t) taken_names;
	bool lists_taken_names;
	enum merge_contents contents;
	bool has_common;

	/* Its place in the selection. */
	uint32_t number;   /* as in the output's inventory, or PGO_NO_INDEX if it took no part */
	size_t first_copy; /* among the copies of all the selected inputs */
};

/* Reads the image and lets go of it. Touches nothing else, so any thread may call it. */
void merge_input_read(struct merge_input *input);
void merge_input_destroy(struct merge_input *input);

/* NULL if the input does not define it. */
const struct merge_definition *merge_input_definition(const struct merge_input *input,
						      uint64_t name_hash);

#endif
