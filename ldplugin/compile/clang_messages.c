/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_messages.h"

#include <limits.h>

#include "compile/compiler.h"
#include "compile/source_text.h"

#define COLOUR_RESET "\033[0m"

#define WARNING(name, text, default_on) \
	{ "-W" name, "-Wno-" name, "-Werror=" name, "-Wno-error=" name, text, default_on }

static const struct {
	const char *on, *off, *error, *no_error, *text;
	bool default_on;
} warnings[CLANG_WARNING_COUNT] = {
	WARNING("profile-instr-out-of-date", "profile data may be out of date: of ", true),
	WARNING("profile-instr-missing", "profile data may be incomplete: of ", false),
	WARNING("profile-instr-unprofiled", "no profile data available for file ", true),
};

static bool user_wants(const struct driver_command *command, enum clang_warning warning)
{
	bool wanted = warnings[warning].default_on, named = false;

	for (size_t i = 0; i < command->options.count; i++) {
		const char *word = command->options.items[i];
		bool on = strcmp(word, warnings[warning].on) == 0 ||
			  strcmp(word, warnings[warning].error) == 0;

		if (on || strcmp(word, warnings[warning].off) == 0 ||
		    strcmp(word, "-Wno-everything") == 0) {
			wanted = on;
			named = true;
		} else if (!named && strcmp(word, "-Weverything") == 0) {
			wanted = true;
		}
	}
	return wanted;
}

/* These silence the warnings, or change their form, or would mix ours with the user's output. */
static bool garbles_warnings(const struct driver_command *command)
{
	const char *width = driver_command_value(command, "-fmessage-length=");
	const char *format = driver_command_value(command, "-fdiagnostics-format=");

	for (size_t i = 0; i < command->options.count; i++) {
		const char *word = command->options.items[i];

		if (strcmp(word, "-w") == 0 || strcmp(word, "--no-warnings") == 0)
			return true;
		if (i && strcmp(command->options.items[i - 1], "-Xclang") == 0 &&
		    (pgo_starts_with(word, "-W") || pgo_starts_with(word, "-verify")))
			return true;
	}
	return command->saves_diagnostics || command->lists_headers || command->working_directory ||
	       (width && strcmp(width, "0") != 0) || (format && strcasecmp(format, "sarif") == 0);
}

/* The warnings come at the end of a unit, so a pragma that is never undone applies to them. */
static bool may_have_pragma(const char *path)
{
	static const char *const words[] = { "\"-weverything", "\"-wprofile-instr", NULL };

	return !path || source_text_mentions(path, words);
}

static bool sources_may_have_pragma(struct clang_messages *m, const struct driver_command *command)
{
	const word_list *options = &command->options;

	for (size_t i = 0; i < command->sources.count; i++)
		if (may_have_pragma(driver_command_path(command, &m->arena,
							command->sources.items[i].path)))
			return true;
	for (size_t i = 1; i < options->count; i++)
		if (strcmp(options->items[i - 1], "-include") == 0 &&
		    may_have_pragma(driver_command_path(command, &m->arena, options->items[i])))
			return true;
	return false;
}

bool clang_messages_request_warnings(struct clang_messages *messages,
				     const struct driver_command *command, word_list *flags)
{
	if (garbles_warnings(command) || sources_may_have_pragma(messages, command) ||
	    !COMPILER_ADD(flags, "-Xclang", "-H"))
		return false;
	messages->reads_headers = true;
	if (!pgo_vec_reserve(flags, (size_t)2 * CLANG_WARNING_COUNT))
		return false;
	for (enum clang_warning i = 0; i < CLANG_WARNING_COUNT; i++)
		messages->hides[i] = !user_wants(command, i) &&
				     COMPILER_ADD(flags, warnings[i].on, warnings[i].no_error);
	return true;
}

/* Part of a line, which has no NUL at its end. */
struct span {
	const char *start, *end;
};

static size_t length_of(struct span span)
{
	return (size_t)(span.end - span.start);
}

static bool skip(struct span *span, const char *prefix)
{
	size_t length = strlen(prefix);

	if (length_of(*span) < length || memcmp(span->start, prefix, length) != 0)
		return false;
	span->start += length;
	return true;
}

/* Gives what comes before `separator`, and moves past both. */
static bool take_until(struct span *span, const char *separator, struct span *ret)
{
	const char *found = memmem(span->start, length_of(*span), separator, strlen(separator));

	if (!found)
		return false;
	*ret = (struct span){ span->start, found };
	span->start = found + strlen(separator);
	return true;
}

static bool take_number(struct span *span, uint64_t *ret)
{
	const char *start = span->start;

	for (*ret = 0; span->start < span->end && *span->start >= '0' && *span->start <= '9';)
		*ret = *ret * 10 + (uint64_t)(*span->start++ - '0');
	return span->start > start;
}

static void skip_colours(struct span *span)
{
	struct span ignored;

	while (skip(span, "\033[") && take_until(span, "m", &ignored))
		continue;
}

static void set_source(struct clang_messages *m, struct span source)
{
	size_t length = length_of(source);

	if (!m->source || strlen(m->source) != length ||
	    memcmp(m->source, source.start, length) != 0)
		m->source = pgo_arena_text(&m->arena, source.start, length);
}

/* Returns its name, or "" if memory ran out. */
static const char *add_function(struct clang_messages *m, struct span name, uint64_t hash)
{
	struct clang_function function = { m->source,
					   pgo_arena_text(&m->arena, name.start, length_of(name)),
					   hash };

	if (function.source && function.name && pgo_vec_push(&m->functions, function))
		return function.name;
	m->failed = true;
	return "";
}

/* Each of these returns whether it has dealt with the line. */
static bool read_trace(struct clang_messages *m, struct span line)
{
	struct span name;
	uint64_t hash;

	if (!m->reads_trace || !skip(&line, "Funcname=") || !take_until(&line, ", Hash=", &name) ||
	    !take_number(&line, &hash) || !skip(&line, " in building "))
		return false;
	set_source(m, line);

	const char *copy = add_function(m, name, hash);

	return !m->users_trace || !strstr(copy, m->users_trace);
}

static bool read_inliner(struct clang_messages *m, struct span line)
{
	struct span name;

	if (m->reads_inliner && skip(&line, "------- Dumping inliner stats for [") &&
	    take_until(&line, "] -------", &name)) {
		set_source(m, name);
		m->in_inliner_list = true;
	} else if (!m->in_inliner_list) {
		return false;
	} else if (skip(&line, "Inlined not imported function [") &&
		   take_until(&line, "]: #inlines", &name)) {
		add_function(m, name, 0);
	} else if (skip(&line, "non-imported functions inlined into importing module")) {
		m->in_inliner_list = false;
	}
	return true;
}

/* A header is listed after a dot for each level of nesting. */
static bool read_header(struct clang_messages *m, struct span line)
{
	char path[PATH_MAX];
	size_t length = 0;

	if (!m->reads_headers || !skip(&line, "."))
		return false;
	while (skip(&line, "."))
		continue;
	if (!skip(&line, " ") || length_of(line) >= sizeof(path))
		return false;
	for (; line.start < line.end; line.start++) {
		if (*line.start == '\\' && line.start + 1 < line.end)
			line.start++;
		path[length++] = *line.start;
	}
	path[length] = '\0';
	/* clang lists the system's headers only along with -MD, and they leave no pragma behind. */
	if (!pgo_starts_with(path, "/usr/include/") && !pgo_starts_with(path, "/usr/lib/"))
		m->may_be_silenced = m->may_be_silenced || may_have_pragma(path);
	return true;
}

static bool read_warning(struct clang_messages *m, struct span line)
{
	skip_colours(&line);
	if (!skip(&line, "warning: "))
		return false;
	skip_colours(&line);
	for (enum clang_warning i = 0; i < CLANG_WARNING_COUNT; i++) {
		if (skip(&line, warnings[i].text)) {
			m->warned[i] = true;
			m->hidden_warnings += m->hides[i];
			return m->hides[i];
		}
	}
	return false;
}

/* "3 warnings generated." or "1 warning and 2 errors generated." must not count what we hid. */
static bool correct_count(struct clang_messages *m, struct span line, struct pgo_out *out)
{
	uint64_t count;

	if (!m->hidden_warnings || !take_number(&line, &count) || !skip(&line, " warning"))
		return false;
	skip(&line, "s");
	count -= PGO_MIN(count, m->hidden_warnings);
	m->hidden_warnings = 0;
	if (count) {
		pgo_out_decimal(out, count);
		pgo_out_text(out, count == 1 ? " warning" : " warnings");
	} else if (!skip(&line, " and ")) {
		return true;
	}
	pgo_out_bytes(out, line.start, length_of(line));
	pgo_out_char(out, '\n');
	return true;
}

size_t clang_messages_filter(void *messages, const char *text, size_t size, struct pgo_out *out)
{
	struct span rest = { text, text + size }, line;

	for (;;) {
		/* clang ends the colour of some lines only after the line's end. */
		while (skip(&rest, COLOUR_RESET))
			pgo_out_text(out, COLOUR_RESET);
		if (!take_until(&rest, "\n", &line))
			return (size_t)(rest.start - text);
		if (!read_trace(messages, line) && !read_inliner(messages, line) &&
		    !read_header(messages, line) && !read_warning(messages, line) &&
		    !correct_count(messages, line, out))
			pgo_out_bytes(out, line.start, length_of(line) + 1);
	}
}

void clang_messages_deinit(struct clang_messages *messages)
{
	pgo_vec_deinit(&messages->functions);
	pgo_arena_deinit(&messages->arena);
}
