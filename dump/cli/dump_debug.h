/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lets a separate debug file stand in for what stripping removed. */
#ifndef PGOMETA_CLI_DUMP_DEBUG_H
#define PGOMETA_CLI_DUMP_DEBUG_H

#include "binary/debug_file.h"
#include "cli/dump_views.h"

/* Adopts it if the views need it, and says so. */
void follow_debug_link(struct doc *doc, const struct dump_settings *settings,
		       struct binary *binary);

#endif
