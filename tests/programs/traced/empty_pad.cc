/* The landing pad of the first call has no code, and leads into that of the second. */
static volatile int sink;

__attribute__((noinline)) static void throw_at_multiples(int i, int of)
{
	if (i % of == 0)
		throw i;
}

struct guard {
	~guard()
	{
		sink = 1;
	}
};

extern "C" __attribute__((noinline)) void catch_both(int i)
{
	try {
		throw_at_multiples(i, 5);
		guard cleanup;
		throw_at_multiples(i, 7);
	} catch (...) {
		sink = 2;
	}
}

int main()
{
	for (int i = 0; i < 70; i++)
		catch_both(i);
}
