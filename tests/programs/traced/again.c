/* Replaces itself with a new copy, once for each argument. */
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc == 1)
		return 0;
	argv[1] = argv[0];
	return execv(argv[0], argv + 1);
}
