/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The views of a .profdata or .gcda file. */
#ifndef PGOMETA_PROFILES_PROFILE_PRINT_H
#define PGOMETA_PROFILES_PROFILE_PRINT_H

#include "binary/binary.h"
#include "output/doc.h"
#include "profiles/profile_contents.h"

void profile_print_summary(struct doc *doc, const struct profile_contents *profile);

/* Returns how many functions are selected. In a .gcda file, the ident serves as the name. */
size_t profile_print_functions(struct doc *doc, const struct profile_contents *profile,
			       const struct selection *selection);
/* At most `top` of those that ran, and as many context-sensitive ones. */
void profile_print_heaviest(struct doc *doc, const struct profile_contents *profile, size_t top);

#endif
