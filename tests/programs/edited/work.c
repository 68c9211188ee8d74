#include "edited.h"

volatile int sink;

#define MIX(bit)              \
	if (n & (1 << (bit))) \
	sink = sink * 3 + (bit)
#define MIX_2(bit) \
	MIX(bit);  \
	MIX((bit) + 1)
#define MIX_6(bit)        \
	MIX_2(bit);       \
	MIX_2((bit) + 2); \
	MIX_2((bit) + 4)

/* Too large to be inlined before the profile is applied, and inlined after that. */
static inline void inlined(int n)
{
	for (int i = 0; i < n % 7; i++) {
		MIX_6(0);
		MIX_6(6);
		MIX_6(12);
#ifdef EDIT_INLINED
		MIX(6);
#endif
	}
}

static __attribute__((noinline)) void step(int n)
{
	MIX(0);
	MIX(2);
}

int work(int n)
{
	for (int i = 0; i < 3; i++) {
		inlined(n + i);
		step(n);
		inlined(n - i);
	}
#ifdef EDIT_WORK
	MIX(4);
#endif
	return n;
}

int never(int n)
{
	MIX(1);
	return n;
}
