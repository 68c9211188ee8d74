/* coin ROUNDS PERIOD: one branch, which goes one way once in every PERIOD rounds. */
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static volatile unsigned heads, tails;

KEEP void toss(unsigned round, unsigned period)
{
	if (round % period == 0) /* the branch */
		heads += 1;
	else
		tails ^= round;
}

KEEP void rare(unsigned round)
{
	tails += round;
}

KEEP void common(unsigned round)
{
#ifdef EDITED
	if (round == heads)
		rare(round);
#endif
	heads ^= round;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	unsigned rounds = strtoul(argv[1], NULL, 10), period = strtoul(argv[2], NULL, 10);

#pragma clang loop unroll(disable)
	for (unsigned round = 0; round < rounds; round++) {
		toss(round, period);
		if (period > 2)
			common(round);
		else
			rare(round);
	}
	return 0;
}
