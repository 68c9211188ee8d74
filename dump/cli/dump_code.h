/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The views that need the disassembler. */
#ifndef PGOMETA_CLI_DUMP_CODE_H
#define PGOMETA_CLI_DUMP_CODE_H

#include "cli/dump_file.h"

/* Prints the listing, or graphs with instructions. The inventory must be loaded. */
void dump_code(struct doc *doc, const struct dump_settings *settings, struct binary *binary);

#endif
