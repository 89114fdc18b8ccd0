include "fzn_cumulative.mzn";

% A task that is absent has no demand.
predicate fzn_cumulative_opt(array[int] of var opt int: start, array[int] of var int: duration,
    array[int] of var int: resource, var int: capacity) =
  fzn_cumulative([deopt(s) | s in start], duration, [occurs(start[i]) * resource[i] | i in index_set(start)], capacity);
