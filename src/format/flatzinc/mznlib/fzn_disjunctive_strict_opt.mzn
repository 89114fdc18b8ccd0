include "fzn_disjunctive_opt.mzn";

predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  fzn_disjunctive_opt(start, duration) /\
  forall (i, j in index_set(duration) where i < j /\ min(lb(duration[i]), lb(duration[j])) < 1)
    (absent(start[i]) \/ absent(start[j]) \/
     deopt(start[i]) + duration[i] <= deopt(start[j]) \/ deopt(start[j]) + duration[j] <= deopt(start[i]));
