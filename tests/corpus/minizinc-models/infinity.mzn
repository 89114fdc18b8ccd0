% Sets without an end: only x = 3 is in both.
% expected: SAT - 1
var int: x;
var bool: a = x in 3..infinity;
var bool: b = x in (-infinity..-7) union {0, 3} union (7..infinity);
constraint x * x = 9 /\ (a xor not b) /\ (a \/ b);
