/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A quick look at a source file, to decide whether a slower and exact one is needed. */
#ifndef PGOMETA_COMPILE_SOURCE_TEXT_H
#define PGOMETA_COMPILE_SOURCE_TEXT_H

#include "base/util.h"

/* `words` are in lower case and end with NULL; the file's case is ignored. A pipe is not read. */
bool source_text_mentions(const char *path, const char *const *words);

#endif
