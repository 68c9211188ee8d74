// A small program with what makes a link hard to follow.
#pragma once

#define KEEP __attribute__((noinline))

// Every object has a copy of these two, and of the call between them.
KEEP inline int scramble(int value)
{
	return value % 3 ? value * 5 + 1 : value / 3;
}

KEEP inline int shared(int value)
{
	return scramble(value) % 1000 + scramble(value + 1) % 7;
}

int left(int value);
int right(int value);
int hook(int value);
