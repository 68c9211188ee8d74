// Compiled several times, always under the name u.cc, so that its copies are hard to tell apart.
#include "shared.h"

#ifndef UNIT
#define UNIT 0
#endif

namespace
{

struct Registrar {
	Registrar() noexcept
	{
		leaf(1);
	}
} registrar;

__attribute__((noinline)) int helper(int value)
{
	return value % 2 ? leaf(value) : leaf(value + 1) + 1;
}

__attribute__((noinline)) int never_run(int value)
{
	return leaf(value) * leaf(value + 2);
}

} // namespace

__attribute__((weak, noinline)) int hook(int value)
{
	return leaf(value) - 1;
}

template <> int unit<UNIT>(int value)
{
	if (value < 0)
		return never_run(value);
	return helper(value) + shared_sum(4) + scaled<2>(value) + scaled<UNIT + 3>(value) +
	       hook(value);
}

// Nothing calls it, so --gc-sections can drop it.
template <> int unit<-1 - UNIT>(int value)
{
	return leaf(value) + leaf(UNIT);
}
