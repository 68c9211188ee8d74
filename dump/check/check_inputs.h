/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The files that "check" found, each reduced to what its verdict rests on. */
#ifndef PGOMETA_CHECK_CHECK_INPUTS_H
#define PGOMETA_CHECK_CHECK_INPUTS_H

#include "base/names.h"
#include "binary/build_record.h"
#include "codec/inventory.h"
#include "elf/object.h"
#include "output/weights.h"
#include "profile/profile_index.h"
#include "rules/policy.h"

/* How much a file tells, from least to most. */
enum metadata_level {
	METADATA_NONE,
	METADATA_NOTE,
	METADATA_MAP,
	METADATA_STORED
};

struct file_name {
	const char *path;  /* in its package, or on disk */
	const char *shown; /* such as "app.deb(usr/bin/app)" */
};

/* An ELF file, or a static archive as a whole. What it points to belongs to the check_inputs. */
struct checked_file {
	struct file_name name;
	const char *disk_path; /* of the file itself, or of the outermost package */
	uint32_t package;      /* equal for the files of one package; 0 if it was named by itself */
	bool is_archive;       /* each finding's input is then a member's name */
	bool has_bitcode;      /* among its members */
	bool is_linked;
	bool has_code;	 /* a debug file has none */
	bool debug_only; /* it is here only to speak for another file */

	enum metadata_level metadata;
	struct pgo_totals totals;
	struct weights *weights;
	const char *instrumentation; /* see pgo_instrumentation_find */
	enum pgo_ran *ran;	     /* see pgo_policy_find_functions */
	size_t first_finding, finding_count;
	struct build_record *record; /* the names of a hard-linked file share one */

	const char *build_id;
	const char *debug_link; /* or NULL */
	uint32_t debug_link_crc;
	struct pgo_count crc;	    /* of the whole file, if a debug link may need it */
	struct pgo_count code_hash; /* with METADATA_NOTE, its own; with STORED, the link's */
};

struct hard_link {
	struct file_name name, first;
	bool first_is_excluded;
};

/* A file that could not be read. */
struct unreadable {
	const char *shown, *message;
};

/* The strings that dwz moved out of several debug files. */
struct supplement {
	const char *build_id;
	struct pgo_bytes debug_str;
};

/* Zeroed, it is empty. */
struct check_inputs {
	const struct pgo_policy *policy;	 /* borrowed, or NULL */
	const struct pgo_profile_index *profile; /* to weigh each file against, or NULL */
	bool skips_evidence; /* it would not be printed, and could not change a verdict */
	PGO_VEC(struct checked_file) files;
	PGO_VEC(struct pgo_finding) findings;
	PGO_VEC(struct hard_link) hard_links;
	struct pgo_names skipped; /* the first shown name of each excluded member that is code */
	PGO_VEC(struct unreadable) unreadable;
	PGO_VEC(struct build_record *) records;
	PGO_VEC(struct weights *) weights;
	PGO_VEC(struct supplement) supplements;
	struct pgo_names recorded_strings;
	struct pgo_arena arena;
};

/* A copy that lasts as long as the inputs. NULL stays NULL. */
const char *check_inputs_keep(struct check_inputs *inputs, const char *text);
struct file_name check_inputs_keep_name(struct check_inputs *inputs, const char *path,
					const char *shown);

/* Applies the rules to `obj`. Leaves the name, the package, debug_only and the CRCs to the caller.
 */
void check_inputs_examine(struct check_inputs *inputs, struct pgo_object *obj,
			  struct checked_file *file);
/*
 * Adds a member of a static archive to `archive`, which starts with its name alone. Nothing else
 * may be examined until the last member is added.
 */
void check_inputs_examine_member(struct check_inputs *inputs, struct pgo_object *obj,
				 const char *member, struct checked_file *archive);
/* Likewise, for a member that is LLVM bitcode. */
void check_inputs_note_bitcode(struct check_inputs *inputs, struct checked_file *archive);

/*
 * Gives each name of a hard-linked file a copy of it, or lists the name as unreadable if the file
 * was skipped. Call it once, when all files are in.
 */
void check_inputs_expand_links(struct check_inputs *inputs);
/* Completes the records whose supplementary file was among the files. Call it likewise. */
void check_inputs_supply_records(struct check_inputs *inputs);
void check_inputs_deinit(struct check_inputs *inputs);

static inline bool status_has_profile(enum pgo_status status)
{
	return status == PGO_STATUS_PROFILED || status == PGO_STATUS_STALE ||
	       status == PGO_STATUS_COLD;
}

#endif
