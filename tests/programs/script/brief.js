// A run that is short enough to trace one instruction at a time.
var words = [], seen = {};
for (var i = 0; i < 150; i++) {
	var word = (i * 7919 % 101).toString(36) + "-" + i % 7;
	words.push(word);
	seen[word] = (seen[word] || 0) + 1;
}
words.sort();
JSON.parse(JSON.stringify(seen));
words.join(" ").replace(/[a-f]+/g, function (match) { return match.toUpperCase(); });
