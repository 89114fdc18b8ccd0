include "all_different.mzn";
int: marks;
array[1..marks] of var 0..marks*marks: m;
var int: cost;

constraint cost = m[marks];
constraint m[1] = 0;
constraint forall(i in 1..marks - 1)(m[i] < m[i + 1]);
constraint all_different(i in 1..marks, j in i + 1..marks)(m[j] - m[i]);
constraint m[2] - m[1] < m[marks] - m[marks - 1];
solve minimize cost;
