/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/lines.h"

#include "base/bytes.h"
#include "io/unpack.h"
#include "support/memory.h"

static size_t unread(const struct lines *lines)
{
	return lines->buffer.count - lines->start;
}

static void replace_carriage_returns(struct lines *lines, size_t from)
{
	for (size_t i = from; lines->ends_with_cr && i < lines->buffer.count; i++)
		if (lines->buffer.items[i] == '\r')
			lines->buffer.items[i] = '\n';
}

/* Leaves a spare byte after the data, for the NUL of an unterminated last line. */
static void append(struct lines *lines, struct pgo_bytes bytes)
{
	if (lines->start) {
		memmove(lines->buffer.items, lines->buffer.items + lines->start, unread(lines));
		lines->buffer.count -= lines->start;
		lines->start = 0;
	}
	vec_reserve(&lines->buffer, bytes.size + 1);
	if (bytes.size)
		memcpy(lines->buffer.items + lines->buffer.count, bytes.data, bytes.size);
	lines->buffer.count += bytes.size;
	replace_carriage_returns(lines, lines->buffer.count - bytes.size);
}

static bool refill(struct lines *lines, struct pgo_error *err)
{
	struct pgo_bytes bytes;
	enum pgo_step step = unpack_read(lines->source, &bytes, err);

	if (step == PGO_STEP_ITEM)
		append(lines, bytes);
	lines->exhausted = step == PGO_STEP_END;
	return step != PGO_STEP_ERROR;
}

/* Learns from the start of the file how it was saved. A last CR may be half of a CRLF. */
static void read_conventions(struct lines *lines)
{
	struct pgo_bytes head = { (uint8_t *)lines->buffer.items, lines->buffer.count };

	lines->start = pgo_byte_order_mark_size(head);
	lines->ends_with_cr = head.size && !memchr(head.data, '\n', head.size) &&
			      !memchr(head.data, '\0', head.size) &&
			      memchr(head.data, '\r', head.size - !lines->exhausted);
	replace_carriage_returns(lines, 0);
}

bool lines_open(struct lines *lines, const char *path, struct pgo_error *err)
{
	struct pgo_bytes head;

	*lines = (struct lines){ .source = unpack_open_stream(path, err) };
	if (!lines->source)
		return false;
	vec_reserve(&lines->buffer, 1);
	if (!lines_peek(lines, IDENTIFY_BYTES, &head, err)) {
		lines_deinit(lines);
		return false;
	}
	lines->type = identify_file(head);
	read_conventions(lines);
	return true;
}

void lines_open_memory(struct lines *lines, struct pgo_bytes text)
{
	*lines = (struct lines){ .exhausted = true };
	append(lines, text);
	read_conventions(lines);
}

void lines_deinit(struct lines *lines)
{
	unpack_destroy(lines->source);
	pgo_vec_deinit(&lines->buffer);
	*lines = (struct lines){ 0 };
}

bool lines_peek(struct lines *lines, size_t size, struct pgo_bytes *ret, struct pgo_error *err)
{
	while (unread(lines) < size && !lines->exhausted)
		if (!refill(lines, err))
			return false;
	*ret = (struct pgo_bytes){ (uint8_t *)lines->buffer.items + lines->start, unread(lines) };
	return true;
}

bool lines_whole(struct lines *lines, unsigned limit_gib, struct pgo_bytes *ret,
		 struct pgo_error *err)
{
	size_t limit = (size_t)limit_gib << 30;

	if (!lines->source || unpack_stored_size(lines->source) <= limit) {
		if (!lines_peek(lines, limit + 1, ret, err))
			return false;
		if (ret->size <= limit)
			return true;
	}
	return pgo_fail(err, PGO_E_LIMIT, "larger than the limit of %u GiB", limit_gib);
}

/* Buffers the next line, or more of it than the limit allows, and gives its length. */
static bool measure(struct lines *lines, size_t *ret, struct pgo_error *err)
{
	for (size_t seen = 0;;) {
		const char *text = lines->buffer.items + lines->start;
		const char *newline = memchr(text + seen, '\n', unread(lines) - seen);

		seen = newline ? (size_t)(newline - text) : unread(lines);
		if (newline || lines->exhausted || seen > MAX_LINE_BYTES) {
			*ret = seen;
			return true;
		}
		if (!refill(lines, err))
			return false;
	}
}

static bool check(const struct lines *lines, const struct line *line, struct pgo_error *err)
{
	if (!lines->is_log && memchr(line->text, '\0', line->length))
		return lines_fail(lines, err,
				  "a NUL byte: this is binary data or UTF-16, not UTF-8");
	if (line->length > MAX_LINE_BYTES) {
		(void)lines_fail(lines, err, "longer than the limit of %d MiB",
				 MAX_LINE_BYTES >> 20);
		err->fault = PGO_E_LIMIT;
		return false;
	}
	return true;
}

static bool is_trailing_blank(char c)
{
	return c == '\r' || c == ' ' || c == '\t';
}

enum pgo_step lines_next(struct lines *lines, struct line *ret, struct pgo_error *err)
{
	if (!measure(lines, &ret->length, err))
		return PGO_STEP_ERROR;
	if (!unread(lines))
		return PGO_STEP_END;
	ret->text = lines->buffer.items + lines->start;
	lines->unended = ret->length == unread(lines);
	lines->start += PGO_MIN(ret->length + 1, unread(lines));
	lines->number++;
	if (!check(lines, ret, err))
		return PGO_STEP_ERROR;
	while (ret->length && is_trailing_blank(ret->text[ret->length - 1]))
		ret->length--;
	ret->text[ret->length] = '\0';
	return PGO_STEP_ITEM;
}

bool lines_each(struct lines *lines, bool (*read)(void *reader, char *line), void *reader,
		struct pgo_error *err)
{
	struct line line;
	enum pgo_step step;

	while ((step = lines_next(lines, &line, err)) == PGO_STEP_ITEM)
		if (line.length && !read(reader, line.text))
			return false;
	return step == PGO_STEP_END;
}
