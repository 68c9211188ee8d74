/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the unit record of an object that clang has compiled. */
#ifndef PGOMETA_COMPILE_CLANG_UNIT_H
#define PGOMETA_COMPILE_CLANG_UNIT_H

#include "compile/clang_messages.h"
#include "compile/clang_profile.h"
#include "compile/probe.h"

/* What one run of clang has shown. */
struct clang_run {
	const struct compiler *compiler;
	const struct driver_command *command;
	const struct probe_result *probe;
	struct clang_profile profile;
	struct clang_messages messages;
	enum pgo_unit_map map;
	bool saw_warnings; /* had clang warned of its front-end profile, we would know */
};

/* An output that is neither an ELF object nor bitcode is left alone. */
bool clang_unit_record(const struct clang_run *run, const struct driver_source *source,
		       const char *object, struct pgo_error *err);

#endif
