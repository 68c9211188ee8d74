// The shapes of code that the filter of GCC's assembly must follow.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define KEPT extern "C" __attribute__((noipa))

asm(".pushsection .rodata\n"
    "/*\n"
    "# BLOCK 2 seq:0\n"
    "// BLOCK 2 seq:0\n"
    "*/\n"
    ".popsection");

thread_local int per_thread;
static volatile int sink;
static jmp_buf landing;

inline __attribute__((noipa)) int in_comdat(int x)
{
	if (x > 100000)
		throw x;
	return x * 3;
}

KEPT int leaf(int x)
{
	return x + per_thread;
}

KEPT int tail_call(int x)
{
	return x % 4 ? leaf(x) : 1;
}

KEPT void starts_with_loop(volatile int *left)
{
	do
		*left = *left - 1;
	while (*left > 0);
}

KEPT int jump_table(int x)
{
	switch (x % 14) {
#define CASE(n)           \
	case n:           \
		sink = n; \
		return leaf(x * (n + 2)) + n;
		CASE(0)
		CASE(1)
		CASE(2)
		CASE(3)
		CASE(4)
		CASE(5)
		CASE(6)
		CASE(7)
		CASE(8)
		CASE(9)
		CASE(10)
		CASE(11)
		CASE(12)
	default:
		return 0;
	}
}

KEPT int computed_goto(int x)
{
	static void *const steps[] = { &&even, &&odd };

	goto *steps[x & 1];
even:
	return leaf(x) + 1;
odd:
	return x;
}

KEPT int with_asm(int x)
{
	asm volatile("nop\n"
		     "/*\n"
		     "# BLOCK 9 seq:0\n"
		     "// BLOCK 9 seq:0\n"
		     "*/");
	asm goto("" : : : : other);
	return x;
other:
	return -x;
}

KEPT int split(int x)
{
	if (x < 0) {
		fprintf(stderr, "%d\n", x);
		abort();
	}
	return leaf(x) + 1;
}

KEPT int catches(int x)
{
	try {
		return in_comdat(x) + 1;
	} catch (int thrown) {
		return leaf(thrown);
	}
}

KEPT int sets_jump(int x)
{
	if (setjmp(landing))
		return -1;
	return leaf(x) + 2;
}

KEPT __attribute__((section(".text.mine"))) int in_own_section(int (*callback)(int))
{
	return callback(2) + 1;
}

KEPT int never_called(int x)
{
	return x ? puts("never") : 2;
}

struct first {
	virtual int size()
	{
		return 1;
	}
};

struct second {
	virtual int count() = 0;
};

// Its count() has a thunk, which GCC writes without any comment.
struct both : first, second {
	int count() override
	{
		return sink;
	}
};

int main()
{
	both object;
	second *volatile base = &object;

	for (int i = 0; i < 1400; i++) {
		volatile int left = 5;

		starts_with_loop(&left);
		sink = tail_call(i) + jump_table(i) + computed_goto(i) + with_asm(i) + split(i) +
		       catches(i == 7 ? 200000 : i) + sets_jump(i);
	}
	sink = in_own_section(leaf) + base->count();
	return 0;
}
