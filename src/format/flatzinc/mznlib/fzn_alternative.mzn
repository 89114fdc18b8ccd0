% MiniZinc refuses to take the value of a literal <>, even where that is not used.
test arcwise_may_occur(var opt int: x) = if is_fixed(x) then occurs(fix(x)) else true endif;

% The task that is present is the whole task, which says more than a span of minima and maxima does.
predicate fzn_alternative(var opt int: start, var int: duration,
    array[int] of var opt int: starts, array[int] of var int: durations) =
  sum (s in starts) (occurs(s)) = occurs(start) /\ (absent(start) -> duration = 0) /\
  duration >= sum (i in index_set(starts) where has_bounds(durations[i])) (lb(durations[i]) * occurs(starts[i]))
    + sum (i in index_set(starts) where not has_bounds(durations[i])) (occurs(starts[i]) * durations[i]) /\
  forall (i in index_set(starts) where arcwise_may_occur(start) /\ arcwise_may_occur(starts[i]))
    (occurs(starts[i]) -> deopt(starts[i]) = deopt(start) /\ durations[i] = duration);
