function fibonacci(n) {
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function countPrimes(limit) {
	var prime = [], count = 0;
	for (var i = 0; i <= limit; i++)
		prime[i] = true;
	for (i = 2; i <= limit; i++) {
		if (prime[i]) {
			count++;
			for (var j = i * 2; j <= limit; j += i)
				prime[j] = false;
		}
	}
	return count;
}

function sumOfRoots(count) {
	var sum = 0;
	for (var i = 0; i < count; i++)
		sum += Math.sqrt(i);
	return sum;
}

[fibonacci(21), countPrimes(50000), sumOfRoots(30000)].join(" ");
