% expected: SAT - 5
% The task is absent, or has one of two starts on one of the two machines that can take it.
include "alternative.mzn";
var opt 1..2: start;
var 0..3: duration;
array[1..2] of var opt 1..2: on;
constraint alternative(start, duration, [on[1], <>, on[2]], [2, 1, 3]);
% A task that is never there.
var 0..3: none;
var opt 1..2: nowhere;
constraint alternative(<>, none, [nowhere], [2]);
