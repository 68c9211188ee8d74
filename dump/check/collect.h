/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fills a struct check_inputs from the paths that were given to "check". */
#ifndef PGOMETA_CHECK_COLLECT_H
#define PGOMETA_CHECK_COLLECT_H

#include "binary/debug_file.h"
#include "check/check_inputs.h"
#include "check/walk.h"
#include "rules/policy.h"

/* Set the first five members and zero the rest. */
struct collector {
	struct check_inputs *inputs;
	struct pgo_policy *policy; /* for what it excludes */
	string_list debug_directories;
	struct pgo_count max_member_size;
	void (*progress)(const char *shown, size_t files_so_far); /* or NULL */

	struct walker walker;
	bool debug_only;
	bool wants_crc; /* some file can find its debug file only by the debug link */
};

/* What cannot be read is listed in the inputs. */
void collect_path(struct collector *collector, const char *path);
/* For fuzzers, which have no file. */
void collect_bytes(struct collector *collector, const char *path, struct pgo_bytes contents);
/* For debug files alone. Call it after the others. */
void collect_debug_package(struct collector *collector, const char *path);
/* Once all paths are in, ties together the files that refer to each other. */
void collect_finish(struct collector *collector);

#endif
