#include "tangle.h"

int main()
{
	long sum = 0;

	for (int i = 0; i < 5000; i++)
		sum += i % 4 ? left(i) : right(i) + shared(i);
	return sum == 0;
}
