/* visit has a profile. The loops inlined into it have none, like those of a system header. */
struct node {
	struct node *next, *child;
};

static volatile int sink;

static inline __attribute__((always_inline, no_profile_instrument_function)) void
walk(const struct node *a)
{
	for (; a; a = a->next)
		for (const struct node *b = a->child; b; b = b->next)
			for (const struct node *c = b->child; c; c = c->next)
				if (c->child)
					sink++;
}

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
