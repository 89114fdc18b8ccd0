include "circuit.mzn";
int: n;
array[1..8, 1..2] of int: jump = [| 1, 2 | 2, 1 | 2, -1 | 1, -2 | -1, -2 | -2, -1 | -2, 1 | -1, 2 |];
array[1..n*n] of var 1..n*n: next;

constraint forall(r, c in 1..n)(next[(r - 1)*n + c] in {
    (r + jump[k, 1] - 1)*n + c + jump[k, 2]
    | k in 1..8 where r + jump[k, 1] in 1..n /\ c + jump[k, 2] in 1..n
});
constraint circuit(next);
solve satisfy;
