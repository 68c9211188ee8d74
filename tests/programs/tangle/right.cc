#include <stdio.h>

#include "tangle.h"

KEEP static int twin(int value)
{
	return value * value + 11;
}

int hook(int value)
{
	return value + 2;
}

int right(int value)
{
	// Never taken, so it can be split off.
	if (value < 0) {
		printf("%d is negative\n", value);
		printf("and scrambles to %d\n", scramble(value));
	}
	return twin(shared(value + 5));
}
