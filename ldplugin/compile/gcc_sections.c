/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_sections.h"

static bool names_itself(struct gcc_text directive)
{
	return gcc_text_is(directive, ".text") || gcc_text_is(directive, ".data") ||
	       gcc_text_is(directive, ".bss");
}

bool gcc_sections_is_directive(struct gcc_text directive)
{
	return gcc_text_is(directive, ".section") || names_itself(directive) ||
	       gcc_text_is(directive, ".pushsection") || gcc_text_is(directive, ".popsection") ||
	       gcc_text_is(directive, ".previous");
}

/*
 * GCC returns to a section by its name alone, unless a group, a linked section or the retain flag
 * tells it from its namesakes. Then it repeats the whole declaration.
 */
static struct gcc_text identity_of(struct gcc_text operands)
{
	struct gcc_text rest = operands;
	struct gcc_text name = gcc_text_take_until(&rest, ',');
	struct gcc_text flags = gcc_text_take_until(&rest, ',');

	for (const char *at = flags.at; at < flags.end; at++)
		if (*at == 'G' || *at == 'o' || *at == 'R')
			return operands;
	return name;
}

bool gcc_sections_follow(struct gcc_sections *sections, struct gcc_text directive,
			 struct gcc_text operands)
{
	struct gcc_section_state old = sections->state;

	if (gcc_text_is(directive, ".previous")) {
		sections->state = (struct gcc_section_state){ old.previous, old.current };
		return true;
	}
	if (gcc_text_is(directive, ".popsection")) {
		if (sections->stack.count)
			sections->state = sections->stack.items[--sections->stack.count];
		return true;
	}
	if (gcc_text_is(directive, ".pushsection") && !pgo_vec_push(&sections->stack, old))
		return false;

	struct gcc_text name = names_itself(directive) ? directive : identity_of(operands);
	uint32_t number = pgo_names_add(&sections->names, name.at, gcc_text_size(name));

	if (number == PGO_NO_INDEX)
		return false;
	sections->state = (struct gcc_section_state){ number + 1, old.current };
	return true;
}

void gcc_sections_deinit(struct gcc_sections *sections)
{
	pgo_vec_deinit(&sections->stack);
	pgo_names_deinit(&sections->names);
}
