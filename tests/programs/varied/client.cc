#include <vector>

#include "shapes.h"

namespace
{
// Its constructors, destructor and assignment are implicit.
struct Row {
	std::vector<long> cells;
	std::vector<std::vector<char>> notes;
};
} // namespace

int main(int argc, char **)
{
	Worker *volatile worker = new Tally;
	long (*volatile shifted)(long) = [](long n) { return n + seed; };
	std::vector<Row> rows(2);

	for (long i = 0; i < 3000; i++) {
		rows[0].cells.push_back(worker->heavy(i) + shifted(i) + scaled<3>(i));
		if (i % 500 == 0)
			rows.push_back(rows[1] = rows[0]);
	}
	if (argc > 1)
		sink = worker->never(argc);
	delete worker;
	return 0;
}
