% Of the 27 words, those that are no circuit (25), less the 8 others without a 3 and the 6 further ones in order.
% expected: SAT - 11
include "globals.mzn";
array[1..3] of var 1..3: x;
constraint not circuit(x);
constraint not regular(x, 1, 3, [| 1, 1, 0 |], 1, {1});
constraint not increasing(x) \/ table(x, [| 9, 9, 9 |]);
