/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_buffering.h"

#include <unistd.h>

#include "base/installed.h"
#include "launcher/preloading.h"
#include "preload/protocol.h"

bool gcc_buffering_init(struct gcc_buffering *buffering)
{
	char *library = pgo_installed_library(PRELOAD_GCC_LIBRARY);

	*buffering = (struct gcc_buffering){ 0 };
	/* A name that depends on a descriptor of ours would not outlast becoming the compiler. */
	if (library && preloading_can_name(library)) {
		preloading_set(&buffering->environment, library);

		const char *const *list = environment_list(&buffering->environment);

		if (list) {
			buffering->previous = environ;
			environ = (char **)list;
		}
	}
	free(library);
	return buffering->previous;
}

void gcc_buffering_deinit(struct gcc_buffering *buffering)
{
	if (buffering->previous)
		environ = buffering->previous;
	environment_deinit(&buffering->environment);
}
