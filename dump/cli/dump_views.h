/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a plain dump shows of one ELF file. */
#ifndef PGOMETA_CLI_DUMP_VIEWS_H
#define PGOMETA_CLI_DUMP_VIEWS_H

#include "cli/dump_file.h"

/* Prints the views, and then reports what went wrong. False if the file was not read whole. */
bool dump_views(struct doc *doc, const struct dump_settings *settings, struct binary *binary);

#endif
