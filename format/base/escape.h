/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps names from inputs as text, whatever bytes they hold. No function depends on the locale. */
#ifndef PGOMETA_BASE_ESCAPE_H
#define PGOMETA_BASE_ESCAPE_H

#include "base/out.h"

/* The length of the UTF-8 character at `text`; 0 at a control character, invalid bytes or NUL. */
size_t pgo_escape_printable_length(const char *text);

/*
 * Writes `text` with each byte that is not printable as "\xNN". `special` lists ASCII characters,
 * and `replacements` gives what to write for each. The other escapers are built on this one.
 */
void pgo_escape(struct pgo_out *out, const char *text, const char *special,
		const char *const *replacements);

/* For a terminal or a log. */
void pgo_escape_text(struct pgo_out *out, const char *text);
/* A JSON string with its quotes. ASCII's controls survive; other unprintables read as "\xNN". */
void pgo_escape_json(struct pgo_out *out, const char *text);

#endif
