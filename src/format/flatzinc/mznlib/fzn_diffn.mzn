include "arcwise_shadows.mzn";

predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy) =
  arcwise_shadow(x, y, dx, dy) /\ arcwise_shadow(y, x, dy, dx) /\
  forall (j, i in index_set(x) where j > i)
    (x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]);
