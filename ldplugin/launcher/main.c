/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgometa-link: the plugin's checks around any link command. */
#include <stdio.h>
#include <sys/wait.h>

#include "base/escape.h"
#include "launcher/child.h"
#include "launcher/delegate.h"
#include "launcher/invocation.h"
#include "launcher/link.h"

enum {
	EXIT_USAGE = 2
};

/* These return a status as waitpid gives it. */
static int complain(const struct pgo_error *err, int status)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_stream, stderr);

	pgo_out_text(&out, PROGRAM ": ");
	pgo_escape_text(&out, err->message);
	pgo_out_char(&out, '\n');
	pgo_out_flush(&out);
	return status;
}

static int complain_of_usage(const struct pgo_error *err)
{
	if (err->fault == PGO_E_NOMEM)
		return complain(err, W_EXITCODE(EXIT_FAILURE, 0));
	complain(err, 0);
	fputs("Try '" PROGRAM " --help'.\n", stderr);
	return W_EXITCODE(EXIT_USAGE, 0);
}

static int run_command(struct invocation *invocation, struct link_command *command)
{
	int status = W_EXITCODE(EXIT_FAILURE, 0);
	word_list instead = { 0 };
	struct pgo_error err;

	if (!invocation_add_options(invocation, &command->own_options, &err))
		return complain_of_usage(&err);

	bool ok = delegate_command(command, &invocation->options, &instead, &err);

	if (ok && instead.count) {
		status = child_become(instead.items, &err);
		ok = false;
	} else if (ok) {
		ok = link_checked(command, &invocation->settings, &status, &err);
	}
	pgo_vec_deinit(&instead);
	return ok ? status : complain(&err, status);
}

static int run(struct invocation *invocation)
{
	struct link_command command;
	struct pgo_error err;
	int status = command_parse(invocation->command.items, invocation->command.count,
				   invocation->is_the_linker, &command, &err)
			     ? run_command(invocation, &command)
			     : complain(&err, W_EXITCODE(EXIT_FAILURE, 0));

	command_free(&command);
	return status;
}

int main(int argc, char **argv)
{
	struct invocation invocation;
	struct pgo_error err;
	int status = 0;

	if (!invocation_parse(argc, argv, &invocation, &err))
		status = complain_of_usage(&err);
	else if (invocation.help)
		invocation_print_help();
	else if (invocation.version)
		puts(PROGRAM " (pgometa) " PGOMETA_VERSION);
	else
		status = run(&invocation);
	if (status == 0 && (fflush(stdout) != 0 || ferror(stdout))) {
		pgo_fail_errno(&err, "cannot write the output");
		status = complain(&err, W_EXITCODE(EXIT_FAILURE, 0));
	}
	invocation_free(&invocation);
	return child_finish(status);
}
