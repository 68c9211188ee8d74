/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"

enum {
	/* Small enough to stay in the processor's cache. */
	OUTPUT_BUFFER_SIZE = 128 * 1024,
	MAX_PROGRESS_BYTES = 78
};

static char output_buffer[OUTPUT_BUFFER_SIZE];
static struct pgo_out output;
static int write_failure_status;
static bool progress_shown;

void console_clear_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

/* There is no use in going on once output is lost; a reader that left needs no message. */
static int drain_output(void *user, const char *data, size_t size)
{
	console_clear_progress();

	int error = pgo_out_drain_to_stream(user, data, size);

	if (!error)
		return 0;
	if (error != EPIPE)
		fprintf(stderr, "pgodump: cannot write the output: %s\n", strerror(error));
	_exit(write_failure_status);
}

void console_start(int status)
{
	write_failure_status = status;
	setvbuf(stdout, NULL, _IONBF, 0);
	output = pgo_out_over(output_buffer, sizeof(output_buffer), drain_output, stdout);
}

struct pgo_out *console_out(void)
{
	return &output;
}

static void write_message(const char *before, const char *text, const char *after)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_text(&out, before);
	pgo_escape_text(&out, text);
	pgo_out_text(&out, after);
	pgo_out_flush(&out);
}

/* Allocates nothing, as it also reports that memory ran out. */
PGO_PRINTF(2, 0) static void report(const char *prefix, const char *format, va_list args)
{
	char text[8 * PGO_ERROR_MESSAGE_SIZE];

	vsnprintf(text, sizeof(text), format, args);
	pgo_out_flush(&output);
	console_clear_progress();
	write_message(prefix, text, "\n");
}

void console_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report("pgodump: ", format, args);
	va_end(args);
}

void console_warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report("pgodump: warning: ", format, args);
	va_end(args);
}

void console_usage_error(const struct command *command, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report("pgodump: ", format, args);
	va_end(args);
	fprintf(stderr, "Try 'pgodump %s%s--help'.\n", command->name ? command->name : "",
		command->name ? " " : "");
}

void console_file_error(const char *path, const struct pgo_error *err)
{
	console_error("%s: %s", path, err->message);
}

void console_warn_of_damage(const struct binary *binary)
{
	const struct pgo_error *damage = binary_damage(binary);

	if (damage)
		console_warning("%s: %s", binary->path, damage->message);
}

void console_progress(const char *format, ...)
{
	char text[MAX_PROGRESS_BYTES];
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	write_message("\r", text, "\033[K");
	progress_shown = true;
}
