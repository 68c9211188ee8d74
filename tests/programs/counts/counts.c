/* Functions whose counts the compiler gets wrong, and some that only look so. */
#include <stdlib.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink, side = 32;

KEEP void finish(unsigned value)
{
	sink = value;
}

KEEP void give_in(unsigned value)
{
	sink -= value;
}

/* Its only real exit becomes a conditional tail call. It goes round eight times. */
KEEP __attribute__((minsize)) void tail_exit(unsigned value)
{
	for (;;) {
		if (sink++ % 8 == 7)
			return finish(value);
		if (sink == 1U << 30)
			return give_in(value);
	}
}

/* clang's front end miscounts a loop that "continue" repeats and "break" leaves. */
KEEP const char *skip_flags(const char *text, int left)
{
	while (--left >= 0) {
		/* NOLINTNEXTLINE(bugprone-switch-missing-default-case): the shape is the point. */
		switch (*text++) {
		case '-':
			sink |= 1;
			continue;
		case '+':
			sink |= 2;
			continue;
		}
		break;
	}
	return text;
}

KEEP void emit(void)
{
	sink++;
}

/* LLVM cannot follow the flow through a computed goto. */
KEEP void interpret(const unsigned char *code)
{
	static void *const operations[] = { &&step, &&flush, &&stop };

	goto *operations[*code++];
step:
	sink += 3;
	goto *operations[*code++];
flush:
	for (unsigned i = 0; i < side; i++)
		emit();
	goto *operations[*code++];
stop:
	return;
}

/* From here on the counts are true. */

KEEP void step(void)
{
	sink ^= 5;
}

KEEP void marathon(unsigned rounds)
{
	for (unsigned i = 0; i < rounds; i++)
		step();
}

/* Entered as often as it goes round. */
KEEP void quadratic(unsigned rounds)
{
#pragma clang loop unroll(disable)
	for (unsigned i = 0; i < rounds; i++)
		sink++;
}

/* Its loops end with just the chance that LLVM would guess. */
KEEP void square(unsigned size)
{
#pragma clang loop unroll(disable)
	for (unsigned i = 0; i < size; i++)
#pragma clang loop unroll(disable)
		for (unsigned j = 0; j < size; j++)
			sink += i ^ j;
}

int main(int argc, char **argv)
{
	static const unsigned char usual[] = { 0, 0, 2 }, rare[] = { 1, 2 };

	(void)argv;
	tail_exit(1);
	interpret(rare);
	for (int i = 0; i < 20000; i++) {
		skip_flags(i % 500 ? "d" : "-+d", argc + 5);
		interpret(usual);
	}
	marathon(side * 100000);
	for (int i = 0; i < 5000; i++) {
		quadratic(side + 4968);
		square(side);
	}
	return EXIT_SUCCESS;
}
