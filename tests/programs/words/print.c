/* The training run calls nothing here. */
#include <stdio.h>

#include "words.h"

void print_usage(const char *program)
{
	fprintf(stderr, "usage: %s [ROUNDS [all]]\n", program);
}

void print_table(const struct entry *table, unsigned size)
{
	for (unsigned i = 0; i < size && table[i].count; i++)
		printf("%u %s\n", table[i].count, table[i].word);
}
