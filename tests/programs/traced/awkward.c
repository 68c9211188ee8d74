/* Control flow that is hard to follow from a trace. With an argument, it takes other paths. */
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink;
static volatile double level;
static volatile int countdown;

/* A jump table. */
KEEP unsigned dispatch(unsigned value)
{
	switch (value % 7) {
	case 0:
		return sink + 3;
	case 1:
		sink = value;
		return 17;
	case 2:
		return sink << 2;
	case 3:
		sink ^= 5;
		return value;
	case 5:
		return sink - value;
	default:
		return 1;
	}
}

/* A loop at the function's first byte, which leaves the entry block empty. */
KEEP void spin(void)
{
	while (--countdown > 0)
		;
}

KEEP unsigned recurse(unsigned depth)
{
	return depth < 2 ? sink : recurse(depth - 1) * recurse(depth - 2) + 1;
}

/* Two conditional jumps end one block. */
KEEP void compare_reals(double value)
{
	if (value == level)
		sink++;
}

/* An instruction that repeats itself, first in its block. */
KEEP void fill(char *bytes, long unused, long unused_too, unsigned long size)
{
	__asm__ volatile("rep stosb"
			 : "+D"(bytes), "+c"(size)
			 : "S"(unused), "d"(unused_too)
			 : "memory");
}

/* A conditional tail call. */
KEEP __attribute__((minsize)) unsigned forward(unsigned value)
{
	return value & 4 ? dispatch(value) : value;
}

/* Twins, for a linker to fold. */
KEEP void left(unsigned value)
{
	if (value & 3)
		sink += value;
}

KEEP void right(unsigned value)
{
	if (value & 3)
		sink += value;
}

/* The C library calls it. */
static int order(const void *a, const void *b)
{
	if (*(const char *)a == *(const char *)b)
		sink++;
	return *(const char *)a - *(const char *)b;
}

/* Training leaves the second half cold, so that it is split off. */
KEEP void sometimes(unsigned value, int untrained)
{
	if (untrained && value % 3 == 0) {
		for (unsigned i = 0; i < value % 5; i++)
			sink += dispatch(i);
	}
	sink++;
}

int main(int argc, char **argv)
{
	static unsigned (*volatile indirect)(unsigned) = forward;
	char bytes[24];

	(void)argv;
	for (unsigned i = 0; i < 300; i++) {
		countdown = (int)(i % 4);
		spin();
		sink += dispatch(i * argc) + indirect(i) + recurse(i % 5);
		compare_reals(i % (2 + argc));
		fill(bytes, 0, 0, i % sizeof(bytes));
		left(i);
		right(i * i);
		sometimes(i, argc > 1);
	}
	for (unsigned i = 0; i < sizeof(bytes); i++)
		bytes[i] = (char)(i * 7 % 11);
	qsort(bytes, sizeof(bytes), 1, order);
	exit(0);
}
