include "nosets.mzn";

% Half reifications: where b is true, the constraint holds.
predicate int_eq_imp(var int: x, var int: y, var bool: b);
predicate int_ne_imp(var int: x, var int: y, var bool: b);
predicate int_le_imp(var int: x, var int: y, var bool: b);
predicate int_lt_imp(var int: x, var int: y, var bool: b);
predicate int_lin_eq_imp(array[int] of int: cs, array[int] of var int: xs, int: c, var bool: b);
predicate int_lin_ne_imp(array[int] of int: cs, array[int] of var int: xs, int: c, var bool: b);
predicate int_lin_le_imp(array[int] of int: cs, array[int] of var int: xs, int: c, var bool: b);
predicate set_in_imp(var int: x, set of int: s, var bool: b);
predicate array_bool_and_imp(array[int] of var bool: xs, var bool: b);
predicate array_bool_or_imp(array[int] of var bool: xs, var bool: b);
predicate bool_clause_imp(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);
