#include "inlining.h"

#define TIMES_4(code) code code code code

volatile unsigned sink;

unsigned elsewhere(unsigned x)
{
	return x / 5 + sink;
}

unsigned huge(unsigned x)
{
	TIMES_4(TIMES_4(TIMES_4(TIMES_4(sink = x; x = x * 33 + sink;))))
	return x;
}
