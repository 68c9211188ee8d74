#include "shared.h"

static volatile int sink;

__attribute__((noinline)) int leaf(int value)
{
	sink = value;
	return value & 7;
}

// Overrides the units' weak definitions.
__attribute__((noinline)) int hook(int value)
{
	return leaf(value + 5) + 2;
}

int main()
{
	for (int i = 0; i < 100; i++)
		sink = unit<0>(i) + unit<1>(i) + unit<2>(i) + unit<3>(i) + unit<4>(i) + unit<5>(i);
	return 0;
}
