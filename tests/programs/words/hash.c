#include "words.h"

__attribute__((noinline)) static unsigned step(unsigned hash, char c)
{
	return (hash ^ (unsigned char)c) * 16777619;
}

unsigned hash_word(const char *word)
{
	unsigned hash = 2166136261;

	while (*word)
		hash = step(hash, *word++);
	return hash;
}
