/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgometa-link: the plugin's checks around any link command. */
#include <stdio.h>
#include <sys/wait.h>

#include "launcher/child.h"
#include "launcher/invocation.h"
#include "launcher/launch.h"

static int flush_help(void)
{
	struct pgo_error err;

	if (fflush(stdout) == 0 && !ferror(stdout))
		return 0;
	pgo_fail_errno(&err, "cannot write the output");
	return launch_fail(&err, W_EXITCODE(EXIT_FAILURE, 0));
}

int main(int argc, char **argv)
{
	struct invocation invocation;
	struct pgo_error err;
	int status;

	if (!invocation_parse(argc, argv, &invocation, &err)) {
		status = launch_fail_usage(&err);
	} else if (invocation.help) {
		invocation_print_help();
		status = flush_help();
	} else if (invocation.version) {
		puts(LAUNCHER_PROGRAM " (pgometa) " PGOMETA_VERSION);
		status = flush_help();
	} else {
		status = launch_command(&(struct launch){ .words = invocation.command.items,
							  .options = &invocation.options,
							  .is_linker = invocation.names_linker });
	}
	invocation_deinit(&invocation);
	return child_finish(status);
}
