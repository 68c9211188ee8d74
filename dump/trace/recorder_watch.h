/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Callgrind numbers a process's dumps from 1 again after exec, and would overwrite the earlier
 * ones. So each dump gets a name of its own as soon as it is written.
 */
#ifndef PGOMETA_TRACE_RECORDER_WATCH_H
#define PGOMETA_TRACE_RECORDER_WATCH_H

#include "base/fail.h"
#include "base/task.h"

struct recorder_watch {
	const char *directory;
	int fd, watch;
	pthread_t thread;
};

/* After a failure there is nothing to stop. */
bool recorder_watch_start(struct recorder_watch *watch, const char *directory,
			  struct pgo_error *err);
void recorder_watch_stop(struct recorder_watch *watch);

#endif
