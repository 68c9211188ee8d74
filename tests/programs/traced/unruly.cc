/* Every way to enter or leave code but a call and a return. Each marker runs a known number of
 * times. */
#include <csetjmp>
#include <csignal>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP extern "C" __attribute__((noinline))

static volatile unsigned sink;
static std::jmp_buf escape;

#define MARKER(name)             \
	KEEP void name()         \
	{                        \
		sink = __LINE__; \
	}

MARKER(in_thread)
MARKER(caught)
MARKER(not_thrown)
MARKER(cleaned_up)
MARKER(jumped)
MARKER(before_fork)
MARKER(in_child)
MARKER(before_exec)

KEEP void on_signal(int number)
{
	sink = number;
}

KEEP void *work(void *)
{
	for (int i = 0; i < 500; i++)
		in_thread();
	return nullptr;
}

struct guard {
	~guard()
	{
		cleaned_up();
	}
};

KEEP void throw_fifths(int i)
{
	if (i % 5 == 0)
		throw i;
}

KEEP void guarded(int i)
{
	guard cleanup;

	throw_fifths(i);
	not_thrown();
}

KEEP void jump_thirds(int i)
{
	if (i % 3 == 0)
		std::longjmp(escape, 1);
}

KEEP void try_both(int i)
{
	try {
		guarded(i);
	} catch (int) {
		caught();
	}
	if (setjmp(escape))
		jumped();
	else
		jump_thirds(i);
}

int main(int argc, char **argv)
{
	pthread_t threads[3];

	for (pthread_t &thread : threads)
		pthread_create(&thread, nullptr, work, nullptr);
	for (pthread_t thread : threads)
		pthread_join(thread, nullptr);
	for (int i = 0; i < 30; i++)
		try_both(i);
	std::signal(SIGUSR1, on_signal);
	for (int i = 0; i < 7; i++)
		std::raise(SIGUSR1);
	if (argc == 1)
		return 0;
	for (int i = 0; i < 11; i++)
		before_fork();
	if (fork() == 0) {
		for (int i = 0; i < 13; i++)
			in_child();
		return 0;
	}
	wait(nullptr);
	before_exec();
	return execvp(argv[1], argv + 1);
}
