% An instant may not fall within a task of three steps: 5 places for it, less 2, for each of 2 starts.
% expected: SAT - 6
include "globals.mzn";
var 0..1: task;
var 0..4: instant;
constraint disjunctive_strict([task, instant], [3, 0]);
