/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Work that runs beside the caller's, on a thread of its own. */
#ifndef PGOMETA_BASE_TASK_H
#define PGOMETA_BASE_TASK_H

#include <pthread.h>
#include <stdbool.h>

/*
 * The thread takes no signals, which are for the program's own. False if there is none to be had.
 */
bool pgo_thread_start(pthread_t *thread, void *(*work)(void *user), void *user);

/* Set the first two members and zero the rest. */
struct pgo_task {
	bool (*work)(void *user);
	void *user;

	pthread_t thread;
	bool running, ok;
};

/* Without `threaded`, or if no thread is to be had, the work is done at once. */
void pgo_task_start(struct pgo_task *task, bool threaded);
/* Waits for the work and returns its result. It may be called again. */
bool pgo_task_finish(struct pgo_task *task);

#endif
