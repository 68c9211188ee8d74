/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A linker writes one map, and it is ours. Whatever the user asked for is copied from it. */
#ifndef PGOMETA_LAUNCHER_USER_MAP_H
#define PGOMETA_LAUNCHER_USER_MAP_H

#include "launcher/command.h"

bool user_map_deliver(struct link_command *command, struct pgo_bytes map, struct pgo_error *err);

#endif
