/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/batches.h"
#include "unit.h"

enum {
	/* The text of so many numbers is more than a slot holds. */
	LONGEST_BATCH = 400000
};

/* Batches of consecutive numbers. */
struct counter {
	uint64_t seed, next;
	size_t batches_left;
};

struct batch {
	uint64_t first, end;
};

static bool fill(void *user, void *data)
{
	struct counter *counter = user;
	struct batch *batch = data;

	batch->first = counter->next;
	counter->next +=
		counter->batches_left % 100 == 99 ? LONGEST_BATCH : random_bits(&counter->seed, 10);
	batch->end = counter->next;
	return --counter->batches_left != 0;
}

static void print(void *data, struct pgo_out *out)
{
	const struct batch *batch = data;

	for (uint64_t number = batch->first; number < batch->end; number++)
		pgo_out_bytes(out, (const char *)&number, sizeof(number));
}

static void deinit(void *batch)
{
	(void)batch;
}

static void assert_counts_up(size_t batches)
{
	struct counter counter = { .seed = batches, .batches_left = batches };
	struct batch_printer printer = { sizeof(struct batch), fill, print, deinit, &counter };
	struct capture capture;
	uint64_t number;

	batches_print(&printer, capture_begin(&capture));
	assert_true(pgo_out_flush(&capture.out));
	assert_int_equal(counter.batches_left, 0);
	assert_int_equal(capture.text.bytes.count, counter.next * sizeof(number));
	for (uint64_t i = 0; i < counter.next; i++) {
		memcpy(&number, capture.text.bytes.items + i * sizeof(number), sizeof(number));
		assert_int_equal(number, i);
	}
	pgo_writer_deinit(&capture.text);
}

TEST(a_few_batches_come_out_whole)
{
	for (size_t batches = 1; batches < 5; batches++)
		assert_counts_up(batches);
}

TEST(empty_short_and_oversized_batches_keep_their_order)
{
	assert_counts_up(400);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_few_batches_come_out_whole),
		cmocka_unit_test(empty_short_and_oversized_batches_keep_their_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
