#include <stdio.h>
#include <stdlib.h>

#include "words.h"

static struct entry table[TABLE_SIZE];

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 20000;

	if (rounds <= 0) {
		print_usage(argv[0]);
		return 2;
	}
	for (long i = 0; i < rounds; i++) {
		char word[WORD_SIZE];

		next_word(word);
		count_word(table, word);
	}
	rank(table, TABLE_SIZE);
	if (argc > 2)
		print_table(table, TABLE_SIZE);
	printf("%s %u\n", table[0].word, table[0].count);
	return 0;
}
