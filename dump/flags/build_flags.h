/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder chooses the flags that make a toolchain write the metadata and have its links
 * checked. Start with build_flags_choose; toolchain_query.h asks the compiler what it is.
 */
#ifndef PGOMETA_FLAGS_BUILD_FLAGS_H
#define PGOMETA_FLAGS_BUILD_FLAGS_H

#include "base/arena.h"
#include "base/vec.h"
#include "toolchain/toolchain.h"

enum lto_mode {
	LTO_NONE,
	LTO_THIN,
	LTO_FULL
};

/* What checks the link. */
enum checker {
	CHECKER_AUTOMATIC,
	CHECKER_PLUGIN,
	CHECKER_LAUNCHER,
	CHECKER_NONE /* the user runs pgometa-link */
};

struct flags_request {
	struct toolchain toolchain;
	bool links;	   /* else the toolchain's linker is not known */
	bool names_linker; /* the flags must select it */
	enum lto_mode lto;
	enum checker checker;
	bool gc_sections, discriminators, improved_discriminators, remarks;
	const char *const *link_options; /* for the checker, such as "fail-on=never" */
	size_t link_option_count;
	const char *plugin, *launcher; /* paths */
	const char *launcher_as_lld;   /* the same, under the name ld.lld */
	const char *launcher_specs;    /* make GCC link through it */
	const char *gcc_specs;
};

typedef PGO_VEC(const char *) flag_list;

struct build_flags {
	flag_list compile, link;
	flag_list warnings;
	bool workable; /* false if a warning says that the build cannot work */
	enum checker checker;
	struct pgo_arena arena;
};

void build_flags_choose(const struct flags_request *request, struct build_flags *ret);
void build_flags_deinit(struct build_flags *flags);

#endif
