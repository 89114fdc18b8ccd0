% expected: SAT - 9
% The comparison decides b, so each of the three by three choices is one solution.
var opt 1..2: x;
var opt 1..2: y;
var bool: b;
constraint b = (x ~= y);
