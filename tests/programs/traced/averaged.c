/*
 * Two helpers whose callers use them differently. Inlining gives each caller the average: a wrong
 * branch in one case, and in the other an exit from a loop that was never taken.
 */
#include <setjmp.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink, round_values, limit = 1000000;
static jmp_buf escape;

static inline void tally(unsigned value)
{
	if (value % 10 == 0) /* the averaged branch */
		round_values = value;
	else
		sink++;
}

KEEP void mostly(unsigned i)
{
	tally(i % 8 ? 10 * i : 1); /* one call */
}

KEEP void seldom(unsigned i)
{
	tally(i % 8 ? 10 * i + 1 : 0);
}

static inline void check(unsigned value)
{
	if (value > limit)
		longjmp(escape, 1);
}

KEEP void careless(unsigned value)
{
	check(value);
}

KEEP void careful(unsigned rounds)
{
#pragma clang loop unroll(disable)
	for (unsigned i = 0; i < rounds; i++) {
		check(i);
		sink++;
	}
}

int main(void)
{
	static volatile unsigned rounds = 20000, i;

	for (i = 0; i < 2000; i++) {
		mostly(i);
		seldom(i);
	}
	for (i = 0; i < 20; i++)
		if (!setjmp(escape))
			careless(limit + i % 2);
	careful(rounds);
	return 0;
}
