parent(ada, ben).
parent(ada, cleo).
parent(ben, dev).
parent(dev, eli).

check('Two children of one parent are siblings', sibling(ben, cleo)).
check('Nobody is their own sibling', \+ sibling(ben, ben)).
check('Ancestors go back any number of generations', ancestor(ada, eli)).
check('A query about someone who is no ancestor ends', \+ ancestor(cleo, eli)).

% Writes a line of TAP for each check. One that throws or never ends fails alone.
run_checks :-
    findall(Name-Goal, check(Name, Goal), Checks),
    length(Checks, Count),
    open('checks.tap', write, Out),
    format(Out, '1..~d~n', [Count]),
    forall(member(Name-Goal, Checks),
           ( ( holds(Goal) -> Verdict = ok ; Verdict = 'not ok' ),
             format(Out, '~w - ~w~n', [Verdict, Name]),
             flush_output(Out) )),
    close(Out).

holds(Goal) :-
    catch(call_with_inference_limit(Goal, 100000, Result), _, fail),
    Result \== inference_limit_exceeded.
