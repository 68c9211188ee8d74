/* None of this runs, and the compiler places none of it as cold. */
#include "varied.h"

KEEP __attribute__((section(".recovery"))) long recover(long n)
{
	return n + sink;
}

KEEP __attribute__((optnone)) long unoptimized(long n)
{
	return n - sink;
}

KEEP __attribute__((no_profile_instrument_function)) long uncounted(long n)
{
	return n ^ sink;
}

KEEP __attribute__((hot)) long eager(long n)
{
	return n | sink;
}

__asm__(".pushsection .text\n.globl stub\nstub: nop\n.popsection");
