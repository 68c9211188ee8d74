/* Far more copies of one branch than a discriminator's field has values. */
volatile int sink;

void unrolled(const int *values)
{
#pragma clang loop unroll(full)
	for (int i = 0; i < 200; i++)
		if (values[i])
			sink = i;
}

/* The vectoriser and the unroller record how many iterations one copy stands for. */
void scale(int *values, int count)
{
	for (int i = 0; i < count; i++)
		values[i] *= 3;
}
