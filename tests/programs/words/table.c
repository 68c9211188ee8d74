#include <stdlib.h>
#include <string.h>

#include "words.h"

void count_word(struct entry *table, const char *word)
{
	unsigned start = hash_word(word);

	for (unsigned i = 0; i < TABLE_SIZE; i++) {
		struct entry *entry = &table[(start + i) % TABLE_SIZE];

		if (!entry->count)
			strncpy(entry->word, word, WORD_SIZE - 1);
		if (strcmp(entry->word, word) == 0) {
			entry->count++;
			return;
		}
	}
	abort();
}

void rank(struct entry *table, unsigned size)
{
	for (unsigned i = 1; i < size; i++) {
		struct entry moving = table[i];
		unsigned at = i;

		for (; at > 0 && table[at - 1].count < moving.count; at--)
			table[at] = table[at - 1];
		table[at] = moving;
	}
}
