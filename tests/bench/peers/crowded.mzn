int: n;
array[1..n] of var 1..n - 1: slot;

constraint forall(a in 1..n, b in a + 1..n)(slot[a] != slot[b]);
solve satisfy;
