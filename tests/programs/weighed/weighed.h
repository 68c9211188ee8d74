/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each EDIT_ macro changes one function's control flow, as an edit after training would. */
unsigned heavy(unsigned seed);
unsigned light(unsigned seed);
unsigned idle(unsigned seed);
extern volatile unsigned sink;
