/* Calls of every kind and temperature, with counts that can be read off the source. */
#ifndef KEEP
#define KEEP __attribute__((noinline))
#endif
#define INLINE static inline __attribute__((always_inline))

enum {
	ROUNDS = 1000
};

volatile unsigned sink;

KEEP unsigned leaf(unsigned value)
{
	if (value & 1)
		sink += value;
	return value + 1;
}

KEEP unsigned odd(unsigned value)
{
	return leaf(value) * 3;
}

KEEP static unsigned even(unsigned value)
{
	return leaf(value + 1) * 5;
}

KEEP void seldom(void)
{
	sink ^= 5;
}

KEEP void once(void)
{
	sink ^= 9;
}

KEEP void complain(void)
{
	sink = 0;
}

KEEP void never(void)
{
	complain();
	sink++;
}

KEEP unsigned descend(unsigned depth)
{
	if (!depth)
		return leaf(depth);
	sink += descend(depth - 1);
	return depth;
}

INLINE unsigned inner(unsigned value)
{
	sink++;
	return leaf(value) + 7;
}

INLINE unsigned outer(unsigned value)
{
	sink++;
	return inner(value) ^ sink;
}

unsigned (*volatile handlers[])(unsigned) = { even, odd, odd, odd };

int main(void)
{
	unsigned sum = 0;

	once();
#pragma clang loop unroll(disable)
	for (unsigned i = 0; i < ROUNDS; i++) {
		sum += handlers[i & 3](i);
		sum += outer(i);
		if (i % 50 == 7)
			seldom();
		if (i % 4 == 1)
			sum += descend(3) + descend(1);
		if (sum == 0x12345678)
			never();
	}
	return sum == 0;
}
