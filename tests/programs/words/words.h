/* A small program of several files: it makes up words, counts them and ranks them. */
#ifndef WORDS_H
#define WORDS_H

#define WORD_SIZE 8
#define TABLE_SIZE 1024

struct entry {
	char word[WORD_SIZE];
	unsigned count;
};

void next_word(char word[WORD_SIZE]);
unsigned hash_word(const char *word);
void count_word(struct entry *table, const char *word);
void rank(struct entry *table, unsigned size);
void print_usage(const char *program);
void print_table(const struct entry *table, unsigned size);
int never_linked(int value);

#endif
