/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs of a link, read by a second thread while the linker works. */
#ifndef PGOMETA_MERGE_QUEUE_H
#define PGOMETA_MERGE_QUEUE_H

#include <pthread.h>

#include "merge/input.h"

struct merge_queue {
	PGO_VEC(struct merge_input *) inputs; /* only the first thread may add to them */
	size_t taken;
	bool closed;
	bool has_worker;
	pthread_t worker;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

/* If no thread is wanted or to be had, the caller's does the reading. */
void merge_queue_init(struct merge_queue *queue, bool threaded);
/* Takes the input over. False if memory ran out. */
bool merge_queue_add(struct merge_queue *queue, struct merge_input *input);
/* Helps to read what is left, and ends the thread. */
void merge_queue_drain(struct merge_queue *queue);
/* Frees the inputs, read or not. */
void merge_queue_deinit(struct merge_queue *queue);

#endif
