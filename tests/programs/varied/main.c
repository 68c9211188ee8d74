/* A C program with what has no profile in a sound build. "heavy" is its hottest function. */
#include "varied.h"

volatile long sink;
static _Thread_local long rounds;

static void report(void)
{
	sink = rounds;
}

int main(int argc, char **argv)
{
	/* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): it is read if INDIRECT is set. */
	long (*volatile work)(long) = heavy;

	(void)argv;
	if (atexit(report) != 0)
		return 1;
	for (long i = 0; i < 3000; i++, rounds++)
		sink += (INDIRECT ? work(i) : heavy(i)) + light(i);
	if (argc > 1)
		sink = never(argc) + recover(argc) + unoptimized(argc) + uncounted(argc) +
		       eager(argc);
	return 0;
}
