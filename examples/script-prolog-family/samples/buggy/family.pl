sibling(A, B) :- parent(P, A), parent(P, B).

ancestor(A, B) :- parent(A, B).
ancestor(A, B) :- ancestor(A, C), parent(C, B).
