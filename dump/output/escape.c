/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/escape.h"

void escape_csv(struct pgo_out *out, const char *text)
{
	char first = text[strspn(text, " ")];
	bool formula = first && strchr("=+-@", first);
	bool quoted = formula || strpbrk(text, ",;\" ");

	if (quoted)
		pgo_out_text(out, formula ? "\"'" : "\"");
	pgo_escape(out, text, "\"", (const char *[]){ "\"\"" });
	if (quoted)
		pgo_out_char(out, '"');
}

void escape_xml(struct pgo_out *out, const char *text)
{
	static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" };

	pgo_escape(out, text, "&<>\"'", entities);
}

void escape_dot(struct pgo_out *out, const char *text)
{
	/* Graphviz expands entities in plain labels too. */
	static const char *const escapes[] = { "\\\"", "\\\\", "&amp;" };

	pgo_escape(out, text, "\"\\&", escapes);
}

void escape_markdown(struct pgo_out *out, const char *text)
{
	static const char *const escapes[] = { "\\\\", "\\`", "\\*", "\\_",  "\\[",  "\\]",  "\\|",
					       "\\~",  "\\$", "\\@", "&lt;", "&gt;", "&amp;" };

	pgo_escape(out, text, "\\`*_[]|~$@<>&", escapes);
}
