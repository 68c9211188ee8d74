/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/batches.h"

#include <pthread.h>
#include <sched.h>

#include "support/memory.h"

enum {
	MAX_THREADS = 4, /* more would only wait for `fill` */
	/* Spare slots let a thread go on while an earlier batch is unfinished. */
	SLOTS_PER_THREAD = 3,
	TEXT_SIZE = 2 << 20
};

struct slot {
	struct ring *ring;
	void *batch;
	uint64_t number;
	struct pgo_out text;
	bool in_use, printed;
};

struct ring {
	const struct batch_printer *printer;
	struct pgo_out *out; /* belongs to the slot whose number is `written` */

	pthread_mutex_t filling; /* guards the next two, and calls of `fill` */
	uint64_t filled;
	bool ended;

	pthread_mutex_t lock; /* guards the rest, and the slots' numbers and flags */
	pthread_cond_t advanced;
	uint64_t written;
	size_t slot_count;
	struct slot slots[MAX_THREADS * SLOTS_PER_THREAD];
};

/* A batch whose text does not fit its slot waits here for its turn. */
static int write_in_turn(void *user, const char *data, size_t size)
{
	struct slot *slot = user;
	struct ring *ring = slot->ring;

	pthread_mutex_lock(&ring->lock);
	while (ring->written != slot->number)
		pthread_cond_wait(&ring->advanced, &ring->lock);
	pthread_mutex_unlock(&ring->lock);
	pgo_out_bytes(ring->out, data, size);
	return 0;
}

static struct slot *find_free_slot(struct ring *ring, struct slot *preferred)
{
	if (preferred && !preferred->in_use)
		return preferred;
	for (size_t i = 0; i < ring->slot_count; i++)
		if (!ring->slots[i].in_use)
			return &ring->slots[i];
	return NULL;
}

/* The slot that this thread used last is still in its processor's cache. */
static struct slot *take_slot(struct ring *ring, struct slot *last)
{
	struct slot *slot;

	pthread_mutex_lock(&ring->lock);
	while (!(slot = find_free_slot(ring, last)))
		pthread_cond_wait(&ring->advanced, &ring->lock);
	slot->in_use = true;
	slot->number = ring->filled++;
	pthread_mutex_unlock(&ring->lock);
	if (!slot->ring) {
		slot->ring = ring;
		slot->batch = memory_array(1, ring->printer->batch_size);
		slot->text =
			pgo_out_over(must_have(malloc(TEXT_SIZE)), TEXT_SIZE, write_in_turn, slot);
	}
	return slot;
}

/* NULL at the end. */
static struct slot *fill_next(struct ring *ring, struct slot *last)
{
	struct slot *slot = NULL;

	pthread_mutex_lock(&ring->filling);
	if (!ring->ended) {
		slot = take_slot(ring, last);
		ring->ended = !ring->printer->fill(ring->printer->user, slot->batch);
	}
	pthread_mutex_unlock(&ring->filling);
	return slot;
}

static struct slot *next_to_write(struct ring *ring)
{
	for (size_t i = 0; i < ring->slot_count; i++)
		if (ring->slots[i].printed && ring->slots[i].number == ring->written)
			return &ring->slots[i];
	return NULL;
}

/* Whoever finishes the earliest batch also writes the finished ones after it. */
static void print_and_write(struct ring *ring, struct slot *slot)
{
	ring->printer->print(slot->batch, &slot->text);
	pthread_mutex_lock(&ring->lock);
	slot->printed = true;
	while ((slot = next_to_write(ring))) {
		slot->printed = false;
		pthread_mutex_unlock(&ring->lock);
		pgo_out_flush(&slot->text);
		pthread_mutex_lock(&ring->lock);
		slot->in_use = false;
		ring->written++;
		pthread_cond_broadcast(&ring->advanced);
	}
	pthread_mutex_unlock(&ring->lock);
}

static void *work(void *ring)
{
	for (struct slot *slot = NULL; (slot = fill_next(ring, slot));)
		print_and_write(ring, slot);
	return NULL;
}

static size_t count_processors(void)
{
	cpu_set_t set;

	return sched_getaffinity(0, sizeof(set), &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
}

void batches_print(const struct batch_printer *printer, struct pgo_out *out)
{
	size_t threads = PGO_MIN(count_processors(), (size_t)MAX_THREADS), started = 0;
	struct ring ring = { printer,
			     out,
			     .filling = PTHREAD_MUTEX_INITIALIZER,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .advanced = PTHREAD_COND_INITIALIZER,
			     .slot_count = threads * SLOTS_PER_THREAD };
	struct slot *first = fill_next(&ring, NULL);
	size_t wanted = ring.ended ? 0 : threads - 1;
	pthread_t helpers[MAX_THREADS];

	/* A thread that cannot be started costs only time. */
	while (started < wanted && pthread_create(&helpers[started], NULL, work, &ring) == 0)
		started++;
	print_and_write(&ring, first);
	work(&ring);
	while (started)
		pthread_join(helpers[--started], NULL);
	for (size_t i = 0; i < ring.slot_count && ring.slots[i].ring; i++) {
		printer->deinit(ring.slots[i].batch);
		free(ring.slots[i].batch);
		free(ring.slots[i].text.start);
	}
}
