% Four items, with one or two 1s and exactly one 2: 12 + 12 ways.
% expected: SAT - 24
include "globals.mzn";
array[1..4] of var 1..3: x;
constraint global_cardinality(x, [1, 2], [1, 1], [2, 1]);
