include "fzn_cumulative.mzn";

% Rectangles that do not overlap fit the height of the whole at every x. The pairs alone do not show that.
% The height is a variable, since the rules that limit it may come later.
predicate arcwise_shadow(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy) =
  if length(x) > 2 /\ forall (i in index_set(x)) (has_bounds(y[i]) /\ has_bounds(dy[i]) /\ lb(dx[i]) >= 0 /\ lb(dy[i]) >= 0)
  then fzn_cumulative(x, dx, dy, max (i in index_set(x)) (y[i] + dy[i]) - lb_array(y))
  else true endif;
