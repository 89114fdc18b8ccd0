% Pairs of three Booleans that never rise, the first no later than the second: 4 * 5 / 2.
% expected: SAT - 10
include "globals.mzn";
array[1..3] of var bool: a;
array[1..3] of var bool: b;
constraint decreasing(a) /\ decreasing(b) /\ lex_lesseq(a, b);
