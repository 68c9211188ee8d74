/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text format. It takes all that LLVM does, and forgives the spacing that LLVM does not. */
#include "io/scan.h"
#include "samples/sample_formats.h"
#include "support/intern.h"
#include "support/memory.h"

enum {
	MAX_LINE_OFFSET = 0xffff
};

/* The part of a line that is still to be read. `end` never points at a digit. */
struct text {
	const char *at, *end;
};

struct reader {
	struct sample_profile *profile;
	struct sample_traits *traits;
	struct lines *file;
	struct pgo_error *err;

	/* The nodes of the function being read and of its open inlinees. */
	PGO_VEC(uint32_t) open;
	struct sample_record pending; /* yet to be added to the innermost of them */

	context_path path;
	PGO_VEC(struct sample_entry) pairs;
	PGO_VEC(uint64_t) last_line; /* by name: where it was last one of `pairs` */
};

static size_t length_of(struct text text)
{
	return (size_t)(text.end - text.at);
}

static void take_blanks(struct text *text)
{
	while (text->at < text->end && is_blank(*text->at))
		text->at++;
}

static struct text trim(struct text text)
{
	take_blanks(&text);
	while (text.at < text.end && text.end[-1] == ' ')
		text.end--;
	return text;
}

PGO_INLINE bool take(struct text *text, const char *word)
{
	if (length_of(*text) < strlen(word) || memcmp(text->at, word, strlen(word)) != 0)
		return false;
	text->at += strlen(word);
	return true;
}

PGO_INLINE bool take_location(struct text *text, struct sample_location *ret)
{
	uint64_t offset, discriminator = 0;

	if (!scan_const_decimal(&text->at, &offset) ||
	    (take(text, ".") && !scan_const_decimal(&text->at, &discriminator)))
		return false;
	*ret = (struct sample_location){ (uint32_t)offset, (uint32_t)discriminator };
	return offset <= UINT32_MAX && discriminator <= UINT32_MAX;
}

/* Cuts `text` short at its last colon, as names may hold colons, and gives what followed. */
static bool cut_last_field(struct text *text, struct text *ret)
{
	for (const char *at = text->end; at > text->at; at--) {
		if (at[-1] == ':') {
			*ret = trim((struct text){ at, text->end });
			text->end = at - 1;
			return text->at < text->end;
		}
	}
	return false;
}

static bool cut_last_number(struct text *text, uint64_t *ret)
{
	struct text field;

	return cut_last_field(text, &field) && scan_const_decimal(&field.at, ret) &&
	       !length_of(field);
}

static uint32_t intern_name(struct pgo_names *names, struct text name)
{
	return intern_part(names, name.at, length_of(name));
}

/* Cuts ":LOCATION" from the end of a frame, if it is there. */
static bool cut_call(struct text *frame, struct sample_location *ret)
{
	struct text name = *frame, field;

	if (!cut_last_field(&name, &field))
		return false;

	bool negative = take(&field, "-");

	if (!take_location(&field, ret) || length_of(field))
		return false;
	if (negative)
		ret->offset = -ret->offset;
	*frame = name;
	return true;
}

/* Where the frame ends: at an "@" after a space, since versioned symbols hold others. */
static const char *find_frame_end(struct text text)
{
	for (const char *at = text.at; (at = memchr(at, '@', (size_t)(text.end - at))); at++)
		if (at > text.at && at[-1] == ' ')
			return at;
	return text.end;
}

static bool parse_context(struct text rest, bool without_callers, struct pgo_names *names,
			  context_path *ret, struct pgo_error *err)
{
	struct sample_location call = { 0 };

	ret->count = 0;
	if (take(&rest, "[")) {
		if (!length_of(rest) || rest.end[-1] != ']')
			return pgo_fail(err, PGO_E_MALFORMED, "the context lacks its closing ']'");
		rest.end--;
	}
	for (size_t depth = 0; depth < MAX_CONTEXT_DEPTH; depth++) {
		const char *end = find_frame_end(rest);
		struct text name = trim((struct text){ rest.at, end });
		struct sample_location called_at = call;

		/* As in LLVM, a frame without a location calls from line 0. */
		if (!cut_call(&name, &call))
			call = (struct sample_location){ 0 };
		if (!length_of(name))
			return pgo_fail(err, PGO_E_MALFORMED,
					"expected a context such as main:3 @ caller:2.1 @ callee");
		if (!without_callers)
			vec_push(ret,
				 (struct context_frame){ called_at, intern_name(names, name) });
		else if (end == rest.end)
			vec_push(ret, (struct context_frame){ .name = intern_name(names, name) });
		if (end == rest.end)
			return true;
		rest.at = end + 1;
	}
	return sample_fail_too_deep(err);
}

bool sample_context_parse(const char *text, struct pgo_names *names, context_path *ret,
			  struct pgo_error *err)
{
	return parse_context(trim((struct text){ text, text + strlen(text) }), false, names, ret,
			     err);
}

static bool fail_expecting(struct reader *r, const char *what)
{
	return pgo_fail(r->err, PGO_E_MALFORMED, "expected %s", what);
}

static void add_pending(struct reader *r)
{
	if (r->open.count)
		sample_tree_add(&r->profile->tree, r->open.items[r->open.count - 1], &r->pending);
	r->pending = (struct sample_record){ .body = r->pending.body };
	sample_body_clear(&r->pending.body);
}

static void close_to_depth(struct reader *r, size_t depth)
{
	if (depth < r->open.count) {
		add_pending(r);
		r->open.count = depth;
	}
}

static bool read_header(struct reader *r, struct text text)
{
	struct pgo_names *names = &r->profile->names;

	close_to_depth(r, 0);
	if (!cut_last_number(&text, &r->pending.head) || !cut_last_number(&text, &r->pending.total))
		return fail_expecting(r, "a sample profile's NAME:TOTAL:HEAD, with 64-bit counts");
	if (*text.at == '[') {
		r->traits->context_sensitive = true;
		if (!parse_context(trim(text), r->profile->without_callers, names, &r->path,
				   r->err))
			return false;
	} else {
		r->path.count = 0;
		vec_push(&r->path, (struct context_frame){ .name = intern_name(names, text) });
	}
	vec_push(&r->open, context_trie_add_path(&r->profile->tree.trie, &r->path));
	return true;
}

static bool read_metadata(struct reader *r, struct text text)
{
	bool checksum = take(&text, "CFGChecksum:");
	uint64_t value = 0;

	if (checksum || take(&text, "Attributes:")) {
		take_blanks(&text);
		if (!scan_const_decimal(&text.at, &value) || length_of(text) ||
		    (!checksum && value > UINT32_MAX))
			return fail_expecting(r, "one number after the colon");
	} else if (take(&text, "Flat") && !length_of(text)) {
		r->pending.marked_flat = true;
	} else {
		return fail_expecting(r, "!CFGChecksum:, !Attributes: or !Flat");
	}
	if (checksum) {
		r->traits->probe_based = true;
		r->pending.checksum = value;
	} else {
		r->pending.attributes |= (uint32_t)value;
	}
	return true;
}

static bool at_word_end(struct text text)
{
	return !length_of(text) || is_blank(*text.at);
}

/* A name ends at the first ":COUNT" that ends a word. */
static bool take_pair(struct reader *r, struct text *text, struct sample_entry *ret)
{
	for (struct text rest = *text; (rest.at = memchr(rest.at, ':', length_of(rest)));) {
		struct text name = { text->at, rest.at++ };

		if (length_of(name) && scan_const_decimal(&rest.at, &ret->count) &&
		    at_word_end(rest)) {
			ret->name = intern_name(&r->profile->names, name);
			*text = rest;
			return true;
		}
	}
	return false;
}

static bool read_pairs(struct reader *r, struct text text, struct sample_entry entry)
{
	r->pairs.count = 0;
	for (take_blanks(&text); length_of(text); take_blanks(&text)) {
		if (!take_pair(r, &text, &entry))
			return fail_expecting(r, "NAME:COUNT, with a 64-bit count");
		vec_push(&r->pairs, entry);
	}
	if (r->pairs.count == 1) {
		sample_body_add(&r->pending.body, entry);
		return true;
	}
	while (r->last_line.count < r->profile->names.list.count)
		vec_push(&r->last_line, 0);
	/* As in LLVM, a name that one line repeats keeps its last count. */
	for (size_t i = r->pairs.count; i-- > 0;) {
		uint64_t *last_line = &r->last_line.items[r->pairs.items[i].name];

		if (*last_line != r->file->number)
			sample_body_add(&r->pending.body, r->pairs.items[i]);
		*last_line = r->file->number;
	}
	return true;
}

static bool read_inlinee(struct reader *r, struct text text, struct sample_location call)
{
	struct context_trie *trie = &r->profile->tree.trie;
	uint32_t parent = r->open.items[r->open.count - 1];
	uint64_t total;

	if (!cut_last_number(&text, &total))
		return fail_expecting(r, "a 64-bit count or NAME:TOTAL after the colon");
	if (trie->nodes.items[parent].depth == MAX_CONTEXT_DEPTH)
		return sample_fail_too_deep(r->err);

	struct context_frame frame = { call, intern_name(&r->profile->names, text), true };

	add_pending(r);
	r->pending.total = total;
	vec_push(&r->open, context_trie_add(trie, parent, frame));
	return true;
}

static bool read_located(struct reader *r, struct text text)
{
	struct sample_entry entry = { .kind = ENTRY_LINE };

	if (!take_location(&text, &entry.location) || !take(&text, ":"))
		return fail_expecting(r, "OFFSET: or OFFSET.DISCRIMINATOR: after the indent");
	if (entry.location.offset > MAX_LINE_OFFSET && !entry.location.discriminator)
		return fail_expecting(r, "a line offset of at most 65535");
	take_blanks(&text);

	struct text rest = text;

	/* Digits and then a colon are an inlinee whose name is an MD5. */
	if (scan_const_decimal(&rest.at, &entry.count) && at_word_end(rest)) {
		sample_body_add(&r->pending.body, entry);
		entry.kind = ENTRY_TARGET;
		return !length_of(rest) || read_pairs(r, rest, entry);
	}
	if (take(&text, "vtables ")) {
		entry.kind = ENTRY_VTABLE;
		return read_pairs(r, text, entry);
	}
	return read_inlinee(r, text, entry.location);
}

static bool read_line(struct reader *r, struct line line)
{
	struct text text = { line.text, line.text + line.length };

	take_blanks(&text);
	if (!length_of(text) || *text.at == '#')
		return true;

	size_t depth = (size_t)(text.at - line.text);

	if (!depth)
		return read_header(r, text);
	for (size_t i = 0; i < depth; i++)
		if (line.text[i] == '\t')
			return fail_expecting(r, "one space of indent for each level, not a tab");
	if (!r->open.count)
		return fail_expecting(r, "a sample profile's NAME:TOTAL:HEAD, with no indent");
	close_to_depth(r, depth);
	return take(&text, "!") ? read_metadata(r, text) : read_located(r, text);
}

static bool read_lines(struct reader *r)
{
	struct line line;
	enum pgo_step step;

	while ((step = lines_next(r->file, &line, r->err)) == PGO_STEP_ITEM)
		if (!read_line(r, line))
			return pgo_fail_within(r->err, "line %llu",
					       (unsigned long long)r->file->number);
	if (step == PGO_STEP_ERROR)
		return false;
	if (!r->open.count)
		return pgo_fail(r->err, PGO_E_FORMAT, "the profile is empty");
	close_to_depth(r, 0);
	return true;
}

bool sample_text_read(struct sample_profile *profile, struct lines *file,
		      struct sample_traits *traits, struct pgo_error *err)
{
	struct reader r = { profile, traits, file, err };
	bool ok = read_lines(&r);

	pgo_vec_deinit(&r.open);
	sample_body_deinit(&r.pending.body);
	pgo_vec_deinit(&r.path);
	pgo_vec_deinit(&r.pairs);
	pgo_vec_deinit(&r.last_line);
	return ok;
}
