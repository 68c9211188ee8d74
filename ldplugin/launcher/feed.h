/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells the merge what the linker would have told the plugin, and where each input's code went. */
#ifndef PGOMETA_LAUNCHER_FEED_H
#define PGOMETA_LAUNCHER_FEED_H

#include "launcher/command.h"
#include "merge/merge.h"

/* Before the link: lets the merge read the objects on the command line meanwhile. */
void feed_foresee(struct merge *merge, const struct link_command *command);

/* After it. `lto_path` is where LLVM kept its objects, or NULL. False if memory ran out. */
bool feed_map(struct merge *merge, const struct link_command *command, struct pgo_bytes map,
	      const char *lto_path);

#endif
