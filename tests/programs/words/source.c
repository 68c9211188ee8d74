#include "words.h"

static unsigned state = 1;

/* hash.c has a static function of the same name. */
__attribute__((noinline)) static unsigned step(void)
{
	state = state * 1103515245 + 12345;
	return state >> 16;
}

void next_word(char word[WORD_SIZE])
{
	unsigned length = 1 + step() % 3;

	for (unsigned i = 0; i < length; i++)
		word[i] = (char)(step() % 4 ? 'a' + step() % 5 : 'z');
	word[length] = '\0';
}
