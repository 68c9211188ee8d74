/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/messages.h"

#include <stdio.h>
#include <sys/wait.h>

#include "base/escape.h"

enum {
	EXIT_USAGE = 2
};

/* With a file it is a warning. */
static void print(const char *program, const char *file, const char *message)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_text(&out, program);
	if (file) {
		pgo_out_text(&out, ": warning: ");
		pgo_escape_text(&out, file);
	}
	pgo_out_text(&out, ": ");
	pgo_escape_text(&out, message);
	pgo_out_char(&out, '\n');
	pgo_out_flush(&out);
}

int messages_fail(const char *program, const struct pgo_error *err, int status)
{
	print(program, NULL, err->message);
	return status;
}

int messages_fail_usage(const char *program, const struct pgo_error *err)
{
	print(program, NULL, err->message);
	if (err->fault == PGO_E_NOMEM)
		return W_EXITCODE(EXIT_FAILURE, 0);
	fprintf(stderr, "Try '%s --help'.\n", program);
	return W_EXITCODE(EXIT_USAGE, 0);
}

void messages_warn(const char *program, const char *file, const char *message)
{
	print(program, file, message);
}

int messages_flush_output(const char *program)
{
	struct pgo_error err;

	if (fflush(stdout) == 0 && !ferror(stdout))
		return 0;
	pgo_fail_errno(&err, "cannot write the output");
	return messages_fail(program, &err, W_EXITCODE(EXIT_FAILURE, 0));
}
