/* An archive member that no link needs. */
#include "words.h"

int never_linked(int value)
{
	return value > 0 ? value * 3 : -value;
}
