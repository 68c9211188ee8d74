/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "toolchain/toolchain.h"

#define CLANG_LABEL "clang version "

/* 0 if the label is missing. */
static unsigned number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);

	return found ? (unsigned)strtoul(found + strlen(label), NULL, 10) : 0;
}

static bool targets_x86_or_aarch64(const char *description)
{
	static const char *const lines[] = { "Target: x86_64-", "Target: i386-", "Target: i686-",
					     "Target: aarch64-" };

	for (size_t i = 0; i < PGO_LENGTH(lines); i++)
		if (strstr(description, lines[i]))
			return true;
	return false;
}

bool toolchain_identify(struct toolchain *toolchain, const char *description)
{
	if ((toolchain->llvm_version = number_after(description, CLANG_LABEL))) {
		toolchain->compiler = COMPILER_CLANG;
		toolchain->driver_knows_map = targets_x86_or_aarch64(description);
	} else if ((toolchain->llvm_version = number_after(description, "LLVM version: "))) {
		toolchain->compiler = COMPILER_RUSTC;
	} else if (strstr(description, "Free Software Foundation")) {
		toolchain->compiler = COMPILER_GCC;
	} else {
		return false;
	}
	return true;
}

size_t toolchain_clang_version(const char *description, const char **ret)
{
	const char *label = strstr(description, CLANG_LABEL);

	*ret = label ? label + strlen(CLANG_LABEL) : "";
	return strspn(*ret, "0123456789.");
}
