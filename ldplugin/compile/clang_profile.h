/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The profile that a command gives to clang. */
#ifndef PGOMETA_COMPILE_CLANG_PROFILE_H
#define PGOMETA_COMPILE_CLANG_PROFILE_H

#include "codec/unit.h"
#include "compile/driver_command.h"
#include "profile/profdata.h"

struct clang_profile {
	struct pgo_unit_profile description;
	struct pgo_profdata data; /* open if clang_profile_has_functions */
	struct pgo_arena arena;
};

/* It cannot fail: what is wrong with the file goes into the description. */
void clang_profile_init(struct clang_profile *profile, const struct driver_command *command);
void clang_profile_deinit(struct clang_profile *profile);

static inline bool clang_profile_has_functions(const struct clang_profile *profile)
{
	return profile->description.state == PGO_STATE_READ;
}

/* What the profile has before the name of a static function of that source. */
const char *clang_profile_static_prefix(const struct clang_profile *profile,
					const struct driver_command *command, const char *source);

#endif
