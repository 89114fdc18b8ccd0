% A value listed twice. The counts of x may not sum to more than 3, which leaves 8 + 12 ways. Bounds have no
% such limit, so y has 1 way.
% expected: SAT - 20
include "globals.mzn";
array[1..3] of var 1..3: x;
array[1..2] of var 0..3: counts;
array[1..2] of var 1..2: y;
constraint global_cardinality(x, [1, 1], counts);
constraint global_cardinality(y, [1, 1], [0, 2], [2, 2]);
