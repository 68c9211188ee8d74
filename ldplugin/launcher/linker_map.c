/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/linker_map.h"

/* The spaces between the last number and each kind of name. */
enum {
	OUTPUT_INDENT = 1,
	INPUT_INDENT = 9
};

static void advance(struct map_text *text, size_t count)
{
	text->start += count;
	text->length -= count;
}

static struct map_text take_until(struct map_text *text, char stop)
{
	const char *end = text->length ? memchr(text->start, stop, text->length) : NULL;
	struct map_text taken = { text->start, end ? (size_t)(end - text->start) : text->length };

	advance(text, taken.length + (end != NULL));
	return taken;
}

static size_t skip_spaces(struct map_text *text)
{
	size_t count = 0;

	while (count < text->length && text->start[count] == ' ')
		count++;
	advance(text, count);
	return count;
}

static bool skip_prefix(struct map_text *text, const char *prefix)
{
	size_t length = strlen(prefix);

	if (text->length < length || memcmp(text->start, prefix, length) != 0)
		return false;
	advance(text, length);
	return true;
}

static unsigned digit_value(char c)
{
	if (c >= '0' && c <= '9')
		return (unsigned)(c - '0');
	return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : UINT32_MAX;
}

/* A number that a space follows. It is hexadecimal after "0x". */
static bool take_number(struct map_text *text, unsigned base, uint64_t *ret)
{
	size_t count = 0;

	skip_spaces(text);
	if (skip_prefix(text, "0x"))
		base = 16;
	*ret = 0;
	for (unsigned digit;
	     count < text->length && (digit = digit_value(text->start[count])) < base; count++)
		if (__builtin_mul_overflow(*ret, base, ret) ||
		    __builtin_add_overflow(*ret, digit, ret))
			return false;
	advance(text, count);
	return count && text->length && *text->start == ' ';
}

static bool ends_in_parenthesis(struct map_text text)
{
	return text.length && text.start[text.length - 1] == ')';
}

/* "FILE:(SECTION)" */
static bool read_table_input(struct map_text text, struct map_entry *ret)
{
	if (!ends_in_parenthesis(text))
		return false;
	for (size_t at = text.length - 1; at >= 3; at--) {
		if (text.start[at - 2] == ':' && text.start[at - 1] == '(') {
			ret->file = (struct map_text){ text.start, at - 2 };
			ret->section = (struct map_text){ text.start + at, text.length - 1 - at };
			return true;
		}
	}
	return false;
}

static bool read_table_line(struct linker_map *map, struct map_text line, struct map_entry *ret)
{
	bool lld = map->has_load_addresses;
	unsigned base = lld ? 16 : 10;
	uint64_t unused;

	if (!take_number(&line, 16, &ret->address) || (lld && !take_number(&line, 16, &unused)) ||
	    !take_number(&line, base, &ret->size) || !take_number(&line, 10, &unused))
		return false;

	size_t indent = skip_spaces(&line);

	if (indent == OUTPUT_INDENT)
		map->output_section = line;
	return indent == INPUT_INDENT && read_table_input(line, ret);
}

struct linker_map linker_map_over(struct pgo_bytes bytes)
{
	struct linker_map map = { { bytes.size ? (const char *)bytes.data : "", bytes.size } };
	struct map_text heading = map.rest;

	skip_spaces(&heading);
	if (skip_prefix(&heading, "VMA ")) {
		skip_spaces(&heading);
		map.has_load_addresses = skip_prefix(&heading, "LMA ");
	}
	return map;
}

bool linker_map_next(struct linker_map *map, struct map_entry *ret)
{
	while (map->rest.length) {
		struct map_text line = take_until(&map->rest, '\n');

		if (read_table_line(map, line, ret)) {
			ret->output_section = map->output_section;
			return true;
		}
	}
	return false;
}
