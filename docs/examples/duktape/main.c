/* Runs the JavaScript on standard input in Duktape, and prints its value. */
#include <duktape.h>
#include <stdio.h>

int main(void)
{
	static char source[1 << 16];
	size_t length = fread(source, 1, sizeof(source), stdin);
	duk_context *context = duk_create_heap_default();
	int failed = duk_peval_lstring(context, source, length) != 0;

	puts(duk_safe_to_string(context, -1));
	duk_destroy_heap(context);
	return failed;
}
