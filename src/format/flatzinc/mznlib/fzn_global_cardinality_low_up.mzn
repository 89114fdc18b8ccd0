include "fzn_global_cardinality.mzn";

% This one does not limit the sum of the counts, which matters if a value is listed twice.
predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: cover,
    array[int] of int: lower_bound, array[int] of int: upper_bound) =
  let { array[int] of var int: count = [let { var lower_bound[i]..upper_bound[i]: c } in c | i in index_set(cover)] } in
  if card(array2set(cover)) = length(cover) then fzn_global_cardinality(xs, cover, count)
  else forall (i in index_set(cover)) (fzn_global_cardinality(xs, [cover[i]], [count[i]])) endif;
