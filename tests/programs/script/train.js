// A little of everything: calls, strings, regular expressions, sorting, JSON and exceptions.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

var seed = 1, rows = [], total = fibonacci(18);
for (var i = 0; i < 2000; i++) {
    seed = seed * 16807 % 2147483647;
    rows.push({ key: "row " + seed.toString(36), value: seed % 1000 / 8, tags: [i, i & 3] });
}
rows.sort(function (a, b) { return a.key < b.key ? -1 : a.key > b.key ? 1 : 0; });
JSON.parse(JSON.stringify(rows)).forEach(function (row) {
    try {
        if (/[aeiou]{2}/.test(row.key))
            throw new Error(row.key.toUpperCase());
        total += Math.floor(row.value) + row.key.replace(/\d+/g, "#").split(" ").length;
    } catch (error) {
        total -= error.message.length;
    }
});
total;
