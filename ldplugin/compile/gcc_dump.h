/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the text of -fdump-ipa-profile, which GCC writes before it inlines by the profile. */
#ifndef PGOMETA_COMPILE_GCC_DUMP_H
#define PGOMETA_COMPILE_GCC_DUMP_H

#include "base/names.h"
#include "compile/gcc_text.h"

struct gcc_dump_function {
	uint32_t ident; /* its key in the .gcda file */
	uint32_t counters;
	bool accepted; /* GCC took its counts from the profile */
	bool local, weak;
	uint64_t weight, max_count; /* of the counts that it took */
};

/* A zeroed dump is empty. */
struct gcc_dump {
	struct pgo_names symbols;
	PGO_VEC(struct gcc_dump_function) functions; /* one for each symbol, in GCC's order */
	bool has_profile;			     /* GCC could read the .gcda file */
	bool is_whole;				     /* the pass ran, and no function is cut off */
};

/* Lines of an unknown form are passed over. False if memory ran out. */
bool gcc_dump_read(struct gcc_dump *dump, struct gcc_text text);
void gcc_dump_deinit(struct gcc_dump *dump);

#endif
