/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The files that "check" found, each reduced to what its verdict rests on. */
#ifndef PGOMETA_CHECK_CHECK_INPUTS_H
#define PGOMETA_CHECK_CHECK_INPUTS_H

#include "base/names.h"
#include "codec/inventory.h"
#include "elf/object.h"

/* How much a file tells, from least to most. */
enum evidence_level {
	EVIDENCE_NONE,
	EVIDENCE_NOTE,
	EVIDENCE_MAP,
	EVIDENCE_STORED
};

struct file_name {
	const char *path;  /* in its package, or on disk */
	const char *shown; /* such as "app.deb(usr/bin/app)" */
};

/* An ELF file, or a static archive as a whole. Its strings and findings are the shipment's. */
struct shipped_file {
	struct file_name name;
	uint32_t package; /* equal for the files of one package; 0 if it was named by itself */
	bool is_archive;  /* each finding's input is then a member's name */
	bool has_bitcode; /* among its members */
	bool is_linked;
	bool has_code;	 /* a debug file has none */
	bool debug_only; /* it is here only to speak for another file */

	enum evidence_level evidence;
	struct pgo_totals totals;
	const char *instrumentation; /* see pgo_find_instrumentation */
	size_t first_finding, finding_count;

	const char *build_id;
	const char *debug_link; /* or NULL */
	uint32_t debug_link_crc;
	struct pgo_count crc;	    /* of the whole file, if a debug link may need it */
	struct pgo_count code_hash; /* with EVIDENCE_NOTE, its own; with STORED, the link's */
};

struct hard_link {
	struct file_name name, first;
	bool first_is_excluded;
};

/* A file that could not be read. */
struct unreadable {
	const char *shown, *message;
};

/* A zeroed shipment is empty. */
struct shipment {
	PGO_VEC(struct shipped_file) files;
	PGO_VEC(struct pgo_finding) findings;
	PGO_VEC(struct hard_link) hard_links;
	struct pgo_names withheld; /* the first shown name of each excluded member that is code */
	PGO_VEC(struct unreadable) unreadable;
	struct pgo_arena arena;
};

/* A copy that lasts as long as the shipment. NULL stays NULL. */
const char *shipment_keep(struct shipment *shipment, const char *text);
struct file_name shipment_keep_name(struct shipment *shipment, const char *path, const char *shown);

/* Applies the rules to `obj`. Leaves the name, the package, debug_only and the CRCs to the caller.
 */
void shipment_examine(struct shipment *shipment, struct pgo_object *obj, struct shipped_file *file);
/*
 * Adds a member of a static archive to `archive`, which starts with its name alone. Nothing else
 * may be examined until the last member is added.
 */
void shipment_examine_member(struct shipment *shipment, struct pgo_object *obj, const char *member,
			     struct shipped_file *archive);
/* Likewise, for a member that is LLVM bitcode. */
void shipment_note_bitcode(struct shipment *shipment, struct shipped_file *archive);

/*
 * Gives each name of a hard-linked file a copy of it, or lists the name as unreadable if the file
 * was withheld. Call it once, when all files are in.
 */
void shipment_expand_links(struct shipment *shipment);
void shipment_free(struct shipment *shipment);

static inline bool status_has_profile(enum pgo_status status)
{
	return status == PGO_STATUS_PROFILED || status == PGO_STATUS_STALE ||
	       status == PGO_STATUS_COLD;
}

#endif
