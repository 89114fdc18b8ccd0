% A circuit through four nodes, and its inverse on another index set.
% expected: SAT - 6
include "globals.mzn";
array[0..3] of var 0..3: next;
array[0..3] of var 5..8: seat;
array[5..8] of var 0..3: guest;
constraint circuit(next) /\ inverse(seat, guest);
constraint forall(i in 0..3)(seat[i] = next[i] + 5);
