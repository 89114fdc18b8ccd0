% The parity of five Booleans is even, or all of them are true: 16 + 1 ways.
% expected: SAT - 17
array[1..5] of var bool: p;
constraint xorall(p) -> forall(p);
