/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_messages.h"

#include <limits.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "compile/source_text.h"

#define COLOUR_RESET "\033[0m"
#define WRAP_INDENT "      "

enum {
	/* In a narrower line, clang would wrap the words by which we know a warning. */
	MIN_WIDTH = 50
};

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

/* That at which clang wraps its messages, or 0. */
static long message_width(const struct driver_command *command)
{
	const char *given = driver_command_value(command, "-fmessage-length=");
	struct winsize size;

	if (!given && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
		return 0;
	given = given ? given : getenv("COLUMNS");
	return given ? strtol(given, NULL, 10) : size.ws_col;
}

/* These silence the warnings, or change their form, or would mix ours with the user's output. */
static bool garbles_warnings(const struct driver_command *command)
{
	long width = message_width(command);
	const char *format = driver_command_value(command, "-fdiagnostics-format=");

	for (size_t i = 0; i < command->options.count; i++) {
		const char *word = command->options.items[i];

		if (strcmp(word, "-w") == 0 || strcmp(word, "--no-warnings") == 0 ||
		    strcmp(word, "-Wp,-w") == 0)
			return true;
		if (i && strcmp(command->options.items[i - 1], "-Xclang") == 0 &&
		    (pgo_starts_with(word, "-W") || pgo_starts_with(word, "-verify")))
			return true;
	}
	return command->saves_diagnostics || (width && width < MIN_WIDTH) ||
	       (format && strcasecmp(format, "sarif") == 0);
}

static bool adds_system_directory(const struct driver_command *command)
{
	static const char *const options[] = { "-isystem", "-idirafter", "-cxx-isystem",
					       "-iwithprefix", "--system-header-prefix" };

	for (size_t i = 0; i < PGO_LENGTH(options); i++)
		if (driver_command_value(command, options[i]))
			return true;
	return getenv("C_INCLUDE_PATH") || getenv("CPLUS_INCLUDE_PATH");
}

static void add_header(struct clang_messages *m, const char *name)
{
	char path[PATH_MAX];
	size_t known = m->headers.list.count;

	if (m->directory && *name != '/') {
		m->lacks_headers |=
			snprintf(path, sizeof(path), "%s/%s", m->directory, name) >= PATH_MAX;
		name = path;
	}

	uint32_t number = pgo_names_add(&m->headers, name, strlen(name));

	m->lacks_headers |= number == PGO_NO_INDEX;
	/* This is done at once, as clang is still at work. */
	if (number == known && m->seeks_pragmas && !m->may_be_silenced)
		m->may_be_silenced = source_text_file_has(name, SOURCE_HINT_PRAGMA);
}

void clang_messages_request_headers(struct clang_messages *messages,
				    const struct driver_command *command, bool seeks_pragmas,
				    word_list *flags)
{
	/* The same switch puts the system's headers in the user's own lists. */
	bool omits_system = command->lists_headers || command->omits_system_headers;

	messages->directory = command->working_directory;
	messages->seeks_pragmas = seeks_pragmas;
	messages->shows_headers = command->lists_headers;
	messages->lists_headers =
		pgo_vec_reserve(flags, 4) && WORDS_APPEND(flags, "-Xclang", "-H") &&
		(omits_system || WORDS_APPEND(flags, "-Xclang", "-sys-header-deps"));
	messages->lacks_headers =
		!messages->lists_headers || (omits_system && adds_system_directory(command));
	for (size_t i = 0; i < command->sources.count; i++)
		add_header(messages, command->sources.items[i].path);
}

bool clang_messages_request_warnings(struct clang_messages *messages,
				     const struct driver_command *command, word_list *flags)
{
	/* The warnings come at the end of a unit, so a pragma that is never undone applies to them.
	 */
	if (garbles_warnings(command) || messages->may_be_silenced || messages->lacks_headers)
		return false;
	if (!pgo_vec_reserve(flags, (size_t)2 * CLANG_WARNING_COUNT))
		return false;
	for (enum clang_warning i = 0; i < CLANG_WARNING_COUNT; i++)
		messages->hides[i] = !user_wants(command, i) &&
				     WORDS_APPEND(flags, warnings[i].on, warnings[i].no_error);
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

	if (!m->lists_headers || !skip(&line, "."))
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
	add_header(m, path);
	return !m->shows_headers;
}

static bool read_warning(struct clang_messages *m, struct span line)
{
	m->in_hidden_warning = m->in_hidden_warning && skip(&line, WRAP_INDENT);
	if (m->in_hidden_warning)
		return true;
	skip_colours(&line);
	if (!skip(&line, "warning: "))
		return false;
	skip_colours(&line);
	for (enum clang_warning i = 0; i < CLANG_WARNING_COUNT; i++) {
		if (skip(&line, warnings[i].text)) {
			m->warned[i] = true;
			m->hidden_warnings += m->hides[i];
			m->in_hidden_warning = m->hides[i];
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
		if (!read_warning(messages, line) && !read_trace(messages, line) &&
		    !read_inliner(messages, line) && !read_header(messages, line) &&
		    !correct_count(messages, line, out))
			pgo_out_bytes(out, line.start, length_of(line) + 1);
	}
}

void clang_messages_deinit(struct clang_messages *messages)
{
	pgo_vec_deinit(&messages->functions);
	pgo_names_deinit(&messages->headers);
	pgo_arena_deinit(&messages->arena);
}
