// A C++ program with much that the compiler makes itself. Tally::heavy is its hottest function.
#pragma once

#define KEEP __attribute__((noinline))

extern volatile long sink;
extern thread_local long seed;

struct Named {
	virtual ~Named();
	virtual long name() const;
};

struct Worker {
	virtual long heavy(long n) = 0;
	virtual long never(long n) = 0;
	virtual ~Worker() = default;
};

// Its second base needs thunks.
struct Tally : Named, Worker {
	long heavy(long n) override;
	long never(long n) override;
};

template <int Factor> KEEP long scaled(long n)
{
	return n % Factor ? n * Factor : sink;
}
