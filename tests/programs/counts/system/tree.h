/* A system header, whose code a front-end profile leaves out. */
struct node {
	struct node *next, *child;
};

static volatile int sink;

static inline __attribute__((always_inline)) void walk(const struct node *a)
{
	for (; a; a = a->next)
		for (const struct node *b = a->child; b; b = b->next)
			for (const struct node *c = b->child; c; c = c->next)
				if (c->child)
					sink++;
}
