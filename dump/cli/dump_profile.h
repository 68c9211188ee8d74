/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a plain dump shows of a .profdata or .gcda file. */
#ifndef PGOMETA_CLI_DUMP_PROFILE_H
#define PGOMETA_CLI_DUMP_PROFILE_H

#include "cli/dump_file.h"

/* False after reporting an error. Sets *matched unless --function was given in vain. */
bool dump_profile(struct doc *doc, const struct dump_settings *settings, const char *path,
		  struct pgo_bytes file, bool *matched);

#endif
