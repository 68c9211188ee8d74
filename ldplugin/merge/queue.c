/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/queue.h"

#include <sched.h>

#include "base/task.h"

enum {
	/* Each unread input can hold a mapping, of which Linux allows a process about 65,000. */
	MAX_UNREAD = 4096,
	UNREAD_PER_WORKER = 4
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
	for (read_down_to(queue, 0); !queue->closed; read_down_to(queue, 0)) {
		queue->idle_workers++;
		pthread_cond_wait(&queue->changed, &queue->lock);
		queue->idle_workers--;
	}
	pthread_mutex_unlock(&queue->lock);
	return NULL;
}

/* One processor is left to the linker. */
static size_t count_spare_processors(void)
{
	cpu_set_t allowed;
	size_t count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
			       ? (size_t)CPU_COUNT(&allowed)
			       : 1;

	return PGO_MIN(PGO_MAX(count, 2) - 1, MERGE_MAX_WORKERS);
}

void merge_queue_init(struct merge_queue *queue, bool threaded)
{
	*queue = (struct merge_queue){ .most_workers = threaded ? count_spare_processors() : 0,
				       .lock = PTHREAD_MUTEX_INITIALIZER,
				       .changed = PTHREAD_COND_INITIALIZER };
}

/* The lock is held. */
static void wake_worker(struct merge_queue *queue)
{
	size_t unread = queue->inputs.count - queue->taken;

	pthread_cond_signal(&queue->changed);
	if (queue->idle_workers || queue->worker_count == queue->most_workers ||
	    unread <= queue->worker_count * UNREAD_PER_WORKER)
		return;
	if (pgo_thread_start(&queue->workers[queue->worker_count], work, queue))
		queue->worker_count++;
	else
		queue->most_workers = queue->worker_count;
}

bool merge_queue_add(struct merge_queue *queue, struct merge_input *input)
{
	pthread_mutex_lock(&queue->lock);

	bool ok = pgo_vec_push(&queue->inputs, input);

	wake_worker(queue);
	read_down_to(queue, queue->worker_count ? MAX_UNREAD : 0);
	pthread_mutex_unlock(&queue->lock);
	if (!ok)
		merge_input_destroy(input);
	return ok;
}

void merge_queue_drain(struct merge_queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->closed = true;
	pthread_cond_broadcast(&queue->changed);
	read_down_to(queue, 0);
	pthread_mutex_unlock(&queue->lock);
	while (queue->worker_count)
		pthread_join(queue->workers[--queue->worker_count], NULL);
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
