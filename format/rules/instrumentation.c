/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/instrumentation.h"

#include "elf/symbols.h"

struct sign {
	const char *name, *evidence;
};

/* These survive stripping. */
static const struct sign sections[] = {
	{ "__llvm_prf_cnts", "it has LLVM's profile counters (section __llvm_prf_cnts)" },
	{ ".gcov_info", "it has GCC's profile data (section .gcov_info)" },
};

/* Prefixes of the counters' own names, which no runtime defines. */
static const struct sign symbols[] = {
	{ "__gcov0.", "it has GCC's arc counters (symbols __gcov0.*)" },
	{ "__llvm_gcov_ctr", "it has clang's coverage counters (symbols __llvm_gcov_ctr*)" },
};

static const char *find_in_sections(const struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		for (size_t s = 0; s < PGO_LENGTH(sections); s++)
			if (obj->sections[i].size &&
			    strcmp(obj->sections[i].name, sections[s].name) == 0)
				return sections[s].evidence;
	return NULL;
}

static const char *find_in_symbols(const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type != STT_OBJECT || !symbol->defined)
			continue;
		for (size_t s = 0; s < PGO_LENGTH(symbols); s++)
			if (pgo_starts_with(symbol->name, symbols[s].name))
				return symbols[s].evidence;
	}
	return NULL;
}

bool pgo_find_instrumentation(struct pgo_object *obj, const char **ret, struct pgo_error *err)
{
	*ret = find_in_sections(obj);
	if (*ret)
		return true;
	if (!pgo_symbols_load(obj, err))
		return false;
	*ret = find_in_symbols(obj);
	return true;
}
