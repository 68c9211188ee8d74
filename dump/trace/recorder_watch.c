/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/recorder_watch.h"

#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "support/memory.h"
#include "trace/recorder_files.h"

/* "part.PID.N". The file without a number is written only when the process ends. */
static bool is_numbered_dump(const char *name)
{
	return pgo_starts_with(name, RECORDER_PART) && strchr(name + strlen(RECORDER_PART), '.');
}

static void move_aside(const char *directory, const char *name, size_t serial)
{
	char *from = memory_printf("%s/%s", directory, name);
	char *to = memory_printf("%s.%zu", from, serial);

	(void)rename(from, to);
	free(from);
	free(to);
}

static void *follow_events(void *user)
{
	const struct recorder_watch *watch = user;
	alignas(struct inotify_event) char buffer[sizeof(struct inotify_event) + NAME_MAX + 1];
	size_t serial = 0;

	for (ssize_t size; (size = read(watch->fd, buffer, sizeof(buffer))) > 0;) {
		for (size_t at = 0; at < (size_t)size;) {
			const struct inotify_event *event = (const void *)(buffer + at);

			if (event->mask & IN_IGNORED)
				return NULL;
			if (event->len && is_numbered_dump(event->name))
				move_aside(watch->directory, event->name, serial++);
			at += sizeof(*event) + event->len;
		}
	}
	return NULL;
}

bool recorder_watch_start(struct recorder_watch *watch, const char *directory,
			  struct pgo_error *err)
{
	*watch = (struct recorder_watch){ directory, inotify_init1(IN_CLOEXEC) };
	if (watch->fd < 0)
		return pgo_fail_errno(err, "cannot watch valgrind's files");
	watch->watch = inotify_add_watch(watch->fd, directory, IN_CLOSE_WRITE);
	if (watch->watch >= 0 && pgo_thread_start(&watch->thread, follow_events, watch))
		return true;
	pgo_fail_errno(err, "cannot watch valgrind's files");
	close(watch->fd);
	return false;
}

void recorder_watch_stop(struct recorder_watch *watch)
{
	inotify_rm_watch(watch->fd, watch->watch);
	pthread_join(watch->thread, NULL);
	close(watch->fd);
}
