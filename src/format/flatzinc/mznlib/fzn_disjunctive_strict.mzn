include "fzn_disjunctive.mzn";

% A task without duration may not lie within another, so only the others can be passed on.
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  fzn_disjunctive(start, duration) /\
  forall (i, j in index_set(duration) where i < j /\ min(lb(duration[i]), lb(duration[j])) < 1)
    (start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]);
