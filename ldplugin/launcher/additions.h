/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides what is added to a linker's command and environment, so that its inputs show. */
#ifndef PGOMETA_LAUNCHER_ADDITIONS_H
#define PGOMETA_LAUNCHER_ADDITIONS_H

#include "launcher/attempt.h"
#include "launcher/environment.h"

struct additions {
	struct linker_changes changes;
	struct environment environment;

	bool uses_trace;
	bool tolerates_gold_errors;
	/* The options of ATTEMPT_FULL. */
	bool changes_lto, uses_map;

	char *objects;	       /* the directory for what LTO generates, or NULL */
	const char *lto_flags; /* that give LLVM's LTO a block map; NULL if it cannot take place */
	char *library;
	int preloaded; /* see preloading_set */
};

/*
 * The descriptors are the linker's, for the plugin's events and for a map, or -1 if no map is
 * wanted. False if memory ran out.
 */
bool additions_choose(const struct attempt_request *request, enum attempt_level level, int events,
		      int map, struct additions *ret);
void additions_deinit(struct additions *additions);

#endif
