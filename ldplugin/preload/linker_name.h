/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises a linker by the name of its program. */
#ifndef PGOMETA_PRELOAD_LINKER_NAME_H
#define PGOMETA_PRELOAD_LINKER_NAME_H

#include <string.h>

enum linker_family {
	FAMILY_NONE,
	FAMILY_BFD, /* or whatever else is called "ld" */
	FAMILY_GOLD,
	FAMILY_LLD,
	FAMILY_MOLD
};

/* A program's name without its directory, its target prefix and its version suffix. */
static inline const char *program_stem(const char *path, size_t *length)
{
	const char *name = basename(path), *dash = strrchr(name, '-');

	*length = strlen(name);
	if (dash && !dash[1 + strspn(dash + 1, "0123456789.")]) {
		*length = (size_t)(dash - name);
		dash = memrchr(name, '-', *length);
	}
	if (!dash)
		return name;
	*length -= (size_t)(dash + 1 - name);
	return dash + 1;
}

static inline enum linker_family linker_family_named(const char *path)
{
	static const struct {
		const char *name;
		enum linker_family family;
	} linkers[] = {
		{ "ld", FAMILY_BFD },	    { "ld.bfd", FAMILY_BFD }, { "ld.gold", FAMILY_GOLD },
		{ "gold", FAMILY_GOLD },    { "ld.lld", FAMILY_LLD }, { "lld", FAMILY_LLD },
		{ "ld.mold", FAMILY_MOLD }, { "mold", FAMILY_MOLD },
	};
	size_t length;
	const char *stem = program_stem(path, &length);

	for (size_t i = 0; i < sizeof(linkers) / sizeof(*linkers); i++)
		if (strncmp(linkers[i].name, stem, length) == 0 && !linkers[i].name[length])
			return linkers[i].family;
	return FAMILY_NONE;
}

#endif
