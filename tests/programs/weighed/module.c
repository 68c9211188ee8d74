/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Training never loads this. */
unsigned module_entry(volatile unsigned *value);

unsigned module_entry(volatile unsigned *value)
{
	while (*value > 9)
		*value /= 3;
	return *value;
}
