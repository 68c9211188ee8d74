/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgometa-link: the plugin's checks around any link command. */
#include <stdio.h>

#include "launcher/child.h"
#include "launcher/invocation.h"
#include "launcher/launch.h"
#include "launcher/messages.h"

int main(int argc, char **argv)
{
	struct invocation invocation;
	struct pgo_error err;
	int status;

	child_reserve_streams();
	if (!invocation_parse(argc, argv, &invocation, &err)) {
		status = messages_fail_usage(LAUNCHER_PROGRAM, &err);
	} else if (invocation.help) {
		invocation_print_help();
		status = messages_flush_output(LAUNCHER_PROGRAM);
	} else if (invocation.version) {
		puts(LAUNCHER_PROGRAM " (pgometa) " PGOMETA_VERSION);
		status = messages_flush_output(LAUNCHER_PROGRAM);
	} else {
		status = launch_command(&(struct launch){ .words = invocation.command.items,
							  .options = &invocation.options,
							  .is_linker = invocation.names_linker });
	}
	invocation_deinit(&invocation);
	return child_finish(status);
}
