% No variable has an upper bound, and yet the optimum can be proved.
% expected: OPTIMAL 13 -
var int: x;
var int: y;
constraint x >= 2 /\ y >= x + 1;
solve minimize 2 * x + 3 * y;
