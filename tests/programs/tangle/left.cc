#include "tangle.h"

// right.cc has the same function, for ICF to fold.
KEEP static int twin(int value)
{
	return value * value + 11;
}

// Overridden in right.cc.
__attribute__((weak)) int hook(int value)
{
	return value - 1;
}

int left(int value)
{
	return twin(shared(value)) + hook(value);
}

// For --gc-sections to drop.
int dead(int value)
{
	return shared(value) * 9;
}
