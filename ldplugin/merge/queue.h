/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs of a link, read by other threads while the linker works. */
#ifndef PGOMETA_MERGE_QUEUE_H
#define PGOMETA_MERGE_QUEUE_H

#include <pthread.h>

#include "merge/input.h"

#define MERGE_MAX_WORKERS 8

struct merge_queue {
	PGO_VEC(struct merge_input *) inputs; /* only the first thread may add to them */
	size_t taken;
	bool closed;
	pthread_t workers[MERGE_MAX_WORKERS];
	size_t worker_count, idle_workers, most_workers;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

/* Threads start as work piles up. If none is wanted or to be had, the caller's does the reading. */
void merge_queue_init(struct merge_queue *queue, bool threaded);
/* Takes the input over. False if memory ran out. */
bool merge_queue_add(struct merge_queue *queue, struct merge_input *input);
/* Helps to read what is left, and ends the threads. */
void merge_queue_drain(struct merge_queue *queue);
/* Frees the inputs, read or not. */
void merge_queue_deinit(struct merge_queue *queue);

#endif
