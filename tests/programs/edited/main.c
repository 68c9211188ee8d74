/* A program in which each -DEDIT_* changes the control flow or the name of one function. */
#include "edited.h"

int main(void)
{
	for (int i = 0; i < 1000; i++)
		sink += work(i);
	return 0;
}
