/* Each call in main() meets a different fate in the inliner. */
#include <stdio.h>

#include "inlining.h"

static inline __attribute__((always_inline)) unsigned forced(unsigned x)
{
	return x + 7;
}

static unsigned tiny(unsigned x)
{
	return x * 3;
}

static __attribute__((noinline)) unsigned refused(unsigned x)
{
	sink = x;
	return x ^ x >> 3;
}

int main(int argc, char **argv)
{
	unsigned sum = argc;

	for (unsigned i = 0; i < 10000; i++) {
		sum += forced(i);
		sum += tiny(sum);
		sum += elsewhere(sum);
		sum += refused(sum);
		if (i % 100 == 0)
			sum += huge(sum);
	}
	if (argc > 5)
		sum += huge(sum + 1);
	return puts(argv[sum % argc]) < 0;
}
