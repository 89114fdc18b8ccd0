include "disjunctive.mzn";
array[int, int] of int: machine;
array[int, int] of int: duration;
set of int: jobs = index_set_1of2(machine);
int: steps = card(index_set_2of2(machine));
array[jobs, 1..steps] of var 0..sum(duration): start;
var int: cost;

constraint cost = max(j in jobs)(start[j, steps] + duration[j, steps]);
constraint forall(j in jobs, s in 1..steps - 1)(start[j, s] + duration[j, s] <= start[j, s + 1]);
constraint forall(m in 1..steps)(disjunctive(
    [start[j, s] | j in jobs, s in 1..steps where machine[j, s] = m],
    [duration[j, s] | j in jobs, s in 1..steps where machine[j, s] = m]
));
solve minimize cost;
