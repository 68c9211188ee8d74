/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/queue.h"

#include <signal.h>

/* Each unread input can hold a mapping, of which Linux allows a process about 65,000. */
enum {
	MAX_UNREAD = 4096
};

/* Reads inputs until at most `left` are unread. The lock is held before and after. */
static void read_down_to(struct merge_queue *queue, size_t left)
{
	while (queue->inputs.count - queue->taken > left) {
		struct merge_input *input = queue->inputs.items[queue->taken++];

		pthread_mutex_unlock(&queue->lock);
		merge_input_read(input);
		pthread_mutex_lock(&queue->lock);
	}
}

static void *work(void *user)
{
	struct merge_queue *queue = user;

	pthread_mutex_lock(&queue->lock);
	for (read_down_to(queue, 0); !queue->closed; read_down_to(queue, 0))
		pthread_cond_wait(&queue->changed, &queue->lock);
	pthread_mutex_unlock(&queue->lock);
	return NULL;
}

void merge_queue_init(struct merge_queue *queue, bool threaded)
{
	sigset_t all, before;

	*queue = (struct merge_queue){ .lock = PTHREAD_MUTEX_INITIALIZER,
				       .changed = PTHREAD_COND_INITIALIZER };
	if (!threaded)
		return;
	/* Signals are for the linker's own thread. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	queue->has_worker = pthread_create(&queue->worker, NULL, work, queue) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool merge_queue_add(struct merge_queue *queue, struct merge_input *input)
{
	pthread_mutex_lock(&queue->lock);

	bool ok = pgo_vec_push(&queue->inputs, input);

	pthread_cond_signal(&queue->changed);
	read_down_to(queue, queue->has_worker ? MAX_UNREAD : 0);
	pthread_mutex_unlock(&queue->lock);
	if (!ok)
		merge_input_destroy(input);
	return ok;
}

void merge_queue_drain(struct merge_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->closed = true;
	pthread_cond_signal(&queue->changed);
	read_down_to(queue, 0);
	pthread_mutex_unlock(&queue->lock);
	if (queue->has_worker)
		pthread_join(queue->worker, NULL);
	queue->has_worker = false;
}

void merge_queue_deinit(struct merge_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->taken = queue->inputs.count;
	pthread_mutex_unlock(&queue->lock);
	merge_queue_drain(queue);
	for (size_t i = 0; i < queue->inputs.count; i++)
		merge_input_destroy(queue->inputs.items[i]);
	pgo_vec_deinit(&queue->inputs);
}
