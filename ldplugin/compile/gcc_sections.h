/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the directives that change the assembler's current section. A zeroed struct is ready. */
#ifndef PGOMETA_COMPILE_GCC_SECTIONS_H
#define PGOMETA_COMPILE_GCC_SECTIONS_H

#include "base/names.h"
#include "compile/gcc_text.h"

/* Sections are numbered from 1. Before the first directive, the section is 0. */
struct gcc_section_state {
	uint32_t current, previous;
};

struct gcc_sections {
	struct gcc_section_state state;
	PGO_VEC(struct gcc_section_state) stack;
	struct pgo_names names;
};

bool gcc_sections_is_directive(struct gcc_text directive);
/* For such a directive. False if memory ran out. */
bool gcc_sections_follow(struct gcc_sections *sections, struct gcc_text directive,
			 struct gcc_text operands);
void gcc_sections_deinit(struct gcc_sections *sections);

#endif
