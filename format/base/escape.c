/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/escape.h"

/* C1 controls drive terminals, and the bidirectional ones reorder what is shown. */
static bool is_printable(uint32_t code)
{
	return code >= 0xa0 && !(code >= 0x2028 && code <= 0x202e) &&
	       !(code >= 0x2066 && code <= 0x2069) && !(code >= 0xd800 && code <= 0xdfff) &&
	       code != 0xfffe && code != 0xffff && code <= 0x10ffff;
}

size_t pgo_escape_printable_length(const char *text)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;

	if (bytes[0] < 0x80)
		return bytes[0] >= ' ' && bytes[0] != 0x7f;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;

	size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
	uint32_t code = bytes[0] & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	return code >= least[length] && is_printable(code) ? length : 0;
}

/* Writes the leading part of `text` that needs no escaping, and returns the rest. */
static const char *copy_plain(struct pgo_out *out, const char *text, const char *special)
{
	const char *end = text;

	for (;;) {
		uint8_t c = (uint8_t)*end;

		/* Most text is letters and digits, which no format treats specially. */
		if ((uint8_t)((c | 0x20) - 'a') < 26 || (uint8_t)(c - '0') < 10) {
			end++;
			continue;
		}

		size_t length = pgo_escape_printable_length(end);

		if (!length || (*special && strchr(special, c)))
			break;
		end += length;
	}
	pgo_out_bytes(out, text, (size_t)(end - text));
	return end;
}

void pgo_escape(struct pgo_out *out, const char *text, const char *special,
		const char *const *replacements)
{
	for (; *(text = copy_plain(out, text, special)); text++) {
		const char *found = strchr(special, *text);
		const char *backslash = strchr(special, '\\');

		if (found) {
			pgo_out_text(out, replacements[found - special]);
		} else {
			pgo_out_text(out, backslash ? replacements[backslash - special] : "\\");
			pgo_out_char(out, 'x');
			pgo_out_hex(out, (uint8_t)*text, 2);
		}
	}
}

void pgo_escape_text(struct pgo_out *out, const char *text)
{
	static const char *const none[] = { "" };

	pgo_escape(out, text, "", none);
}

void pgo_escape_json(struct pgo_out *out, const char *text)
{
	pgo_out_char(out, '"');
	for (; *(text = copy_plain(out, text, "\"\\")); text++) {
		uint8_t c = (uint8_t)*text;

		if (c == '"' || c == '\\') {
			pgo_out_char(out, '\\');
			pgo_out_char(out, (char)c);
		} else {
			pgo_out_text(out, c < 0x80 ? "\\u00" : "\\\\x");
			pgo_out_hex(out, c, 2);
		}
	}
	pgo_out_char(out, '"');
}
