/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"

const struct command dump_command = {
	.operands = "[FILE]...",
	.purpose = "show the profile that ELF files were built with",
	.formats = TABLE_FORMATS,
	.settings_size = 1,
};
