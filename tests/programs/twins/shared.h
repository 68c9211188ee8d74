// Inline functions, of which every unit has a copy.
#ifndef TWINS_SHARED_H
#define TWINS_SHARED_H

int leaf(int value);
int hook(int value);

__attribute__((noinline)) inline int shared_sum(int limit)
{
	int sum = 0;

	for (int i = 0; i < limit; i++)
		sum += leaf(i);
	return sum;
}

template <int Factor> __attribute__((noinline)) int scaled(int value)
{
	return value % 3 ? leaf(value) * Factor : value;
}

template <int Unit> int unit(int value);

#endif
