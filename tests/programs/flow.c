/* Awkward control flow that needs no C library, so that it builds for any target. */
#define KEEP __attribute__((noinline))

volatile unsigned sink;

KEEP __attribute__((noreturn)) void give_up(void)
{
	for (;;)
		sink++;
}

/* A jump table. */
KEEP unsigned classify(unsigned value)
{
	switch (value & 7) {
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

/* A loop with two ways in. */
KEEP unsigned tangle(unsigned value)
{
	if (value & 1)
		goto middle;
	while (value > 3) {
		sink += value;
		value -= 2;
	middle:
		if (sink == 0xdeadbeef)
			give_up();
		value >>= 1;
	}
	return value;
}

/* A conditional tail call. */
KEEP unsigned forward(unsigned value)
{
	if (value & 4)
		return classify(value);
	return value;
}

KEEP static unsigned checksum(unsigned rounds)
{
	unsigned sum = 0;

	for (unsigned i = 0; i < rounds; i++) {
		sum += forward(i) + classify(i) + tangle(i);
		if (sum == 0x12345678)
			sink = classify(sum) + tangle(sink) + forward(sink);
	}
	return sum;
}

int main(void)
{
	return checksum(sink + 1000) == 0;
}
