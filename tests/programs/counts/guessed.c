/* visit has a profile, but the loops that are inlined into it have none, and never go round. */
#include "system/tree.h"

__attribute__((noinline)) void visit(const struct node *root)
{
	walk(root);
}

int main(void)
{
	static const struct node leaf;

	for (int i = 0; i < 1000; i++)
		visit(&leaf);
	for (int i = 0; i < 100000; i++)
		sink = i;
	return 0;
}
