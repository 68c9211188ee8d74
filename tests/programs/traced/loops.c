/* Loops that the compiler treats differently. */
#define KEEP __attribute__((noinline))

static volatile unsigned sink, size = 5;
static int numbers[64];

KEEP void finish(unsigned value)
{
	sink = value;
}

KEEP void give_in(unsigned value)
{
	sink -= value;
}

/* Its only real exit becomes a conditional tail call, which is no successor. */
KEEP __attribute__((minsize)) void search(unsigned value)
{
	for (;;) {
		if (sink++ % 8 == 7)
			return finish(value);
		if (sink == 1U << 30)
			return give_in(value);
	}
}

/* The vectoriser invents a weight for the branch that skips its loop when `count` is small. */
KEEP int total(const int *values, unsigned count)
{
	int sum = 0;

#pragma clang loop vectorize(enable) unroll(disable)
	for (unsigned i = 0; i < count; i++)
		sum += values[i] * values[i];
	return sum;
}

/* This one really does run two million times for its one entry. */
KEEP void marathon(unsigned rounds)
{
#pragma clang loop unroll(disable)
	for (unsigned i = 0; i < rounds; i++)
		sink++;
}

int main(int argc, char **argv)
{
	(void)argv;
	for (unsigned i = 0; i < 1000; i++)
		sink += total(numbers, size);
	search(1);
	if (argc > 1)
		marathon(size * 400000);
	return 0;
}
