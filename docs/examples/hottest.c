/* Prints the function whose blocks ran most often in the profile that a file was built with. */
#include <inttypes.h>
#include <stdio.h>

#include <pgometa/inventory.h>

static int print_hottest(const struct pgo_inventory *inventory)
{
	const struct pgo_function *function, *hottest = NULL;

	for (size_t i = 0; (function = pgo_inventory_function(inventory, i)); i++) {
		if (!function->total_count.known || (function->flags & PGO_FUNCTION_DEAD) ||
		    function->count_quality == PGO_QUALITY_SUSPECT)
			continue;
		if (!hottest || function->total_count.value > hottest->total_count.value)
			hottest = function;
	}
	if (!hottest) {
		puts("no profile");
		return 1;
	}
	printf("%s %" PRIu64 "\n", hottest->name ? hottest->name : "?", hottest->total_count.value);
	return 0;
}

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "a.out";
	struct pgo_error err;
	struct pgo_object *object = pgo_object_open(path, &err);
	struct pgo_inventory *inventory = object ? pgo_inventory_load(object, 0, &err) : NULL;
	int status = 2;

	if (inventory)
		status = print_hottest(inventory);
	else
		fprintf(stderr, "%s: %s\n", path, err.message);
	pgo_inventory_destroy(inventory);
	pgo_object_destroy(object);
	return status;
}
