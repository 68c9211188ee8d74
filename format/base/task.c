/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/task.h"

#include <signal.h>

bool pgo_thread_start(pthread_t *thread, void *(*work)(void *user), void *user)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	bool started = pthread_create(thread, NULL, work, user) == 0;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return started;
}

static void *run(void *user)
{
	struct pgo_task *task = user;

	task->ok = task->work(task->user);
	return NULL;
}

void pgo_task_start(struct pgo_task *task, bool threaded)
{
	task->running = threaded && pgo_thread_start(&task->thread, run, task);
	if (!task->running)
		run(task);
}

bool pgo_task_finish(struct pgo_task *task)
{
	if (task->running)
		pthread_join(task->thread, NULL);
	task->running = false;
	return task->ok;
}
