include "nosets.mzn";

% No _imp predicate is declared. MiniZinc 2.6 would also use them inside `b = (x ~= y)`, which lets in wrong
% solutions, and the engine finds for itself where half of a reification will do.
