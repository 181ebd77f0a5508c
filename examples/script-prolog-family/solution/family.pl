sibling(A, B) :- parent(P, A), parent(P, B), A \= B.

ancestor(A, B) :- parent(A, B).
ancestor(A, B) :- parent(A, C), ancestor(C, B).
