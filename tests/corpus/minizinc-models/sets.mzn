% Two disjoint pairs out of five.
% expected: SAT - 30
var set of 1..5: a;
var set of 1..5: b;
constraint card(a) = 2 /\ card(b) = 2 /\ a intersect b = {};
