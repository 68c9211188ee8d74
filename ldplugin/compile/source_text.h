/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A quick look at source text, to decide whether a slower and exact one is needed. */
#ifndef PGOMETA_COMPILE_SOURCE_TEXT_H
#define PGOMETA_COMPILE_SOURCE_TEXT_H

#include "base/util.h"

enum source_hint {
	SOURCE_HINT_PRAGMA,    /* it may turn off the warnings about a front-end profile */
	SOURCE_HINT_EXEMPTION, /* it may keep a function from getting counters */
	SOURCE_HINT_INCLUDE    /* it may include another file */
};

bool source_text_has(struct pgo_bytes text, enum source_hint hint);
/* A pipe is not read. */
bool source_text_file_has(const char *path, enum source_hint hint);

#endif
