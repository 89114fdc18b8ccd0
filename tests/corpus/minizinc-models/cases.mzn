% Only a disjunction bounds the variable.
% expected: SAT - 4
var int: x;
constraint x = -7 \/ (x > 2 /\ x < 6);
