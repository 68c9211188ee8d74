/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clang and lld read a response file in UTF-16 if it starts with a byte-order mark. */
#ifndef PGOMETA_LAUNCHER_UTF16_H
#define PGOMETA_LAUNCHER_UTF16_H

#include "base/arena.h"
#include "base/bytes.h"

/* Replaces *text by its UTF-8 form, if it is in UTF-16. False if memory ran out. */
bool utf16_convert(struct pgo_bytes *text, struct pgo_arena *arena);

#endif
