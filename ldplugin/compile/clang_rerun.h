/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs clang again with a command's options, without its side effects, to read what it makes. */
#ifndef PGOMETA_COMPILE_CLANG_RERUN_H
#define PGOMETA_COMPILE_CLANG_RERUN_H

#include "compile/compiler.h"
#include "compile/driver_command.h"

enum clang_rerun_output {
	CLANG_RERUN_IR,		 /* as text, before any optimisation */
	CLANG_RERUN_PREPROCESSED /* with the definitions of macros */
};

/* *ret is a mapping. False if clang failed or could not be run. */
bool clang_rerun(const struct compiler *compiler, const struct driver_command *command,
		 const struct driver_source *source, enum clang_rerun_output output,
		 struct pgo_bytes *ret);

#endif
