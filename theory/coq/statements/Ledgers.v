(** What it means for the ledger of a real run to be right, and that the checker accepts no other.

    The counts, the uniforms U_j, n, n′, δ and the numbers of runs, candidates, classes and cuts are taken as given:
    it is `microchoice verify` that checks them against the data. A ledger is one run, so these statements hold no
    probability. They give, for that run, the inequalities that the methods' theorems assume of every run.
    Ledger_Chance.v goes on from them to the chance of a false bound.
    [Q2R x] is the rational x as a real number. The instances of these statements are real runs, which the
    audit puts through the checker. *)

From Coq Require Import QArith.
Require Export Extension_PUBs Extension_Procedure Extension_Trees Extension_Losses Ledger_Checker.
Open Scope R_scope.

(** A gap that passes a PUB's test is at least that PUB. Extension_PUBs.v has the other two tests. *)
Definition wor_test (n n' : nat) : GapTest := fun m δ gap => G_WOR n n' m δ <= gap.

(** The stored L is at least ln(1/δ_j), where δ_j is the method's exact level. And b ≥ m/n + G at the level
    e^−L and at every higher one: so also at δ_j, which gives the method's own bound. *)
Definition line_covers (n : nat) (test : GapTest) (δ_j : R) (line : Line) (b : R) : Prop :=
  let m := line_errors line in
  let stored_level := exp (- Q2R (line_L line)) in
  stored_level <= δ_j /\ forall δ, stored_level <= δ -> test m δ (b - INR m / INR n).

(** * `untouched`: line j has u untouched rows, and the level t_j·δ/runs *)

Definition untouched_ledger (δ : Q) (runs : nat) (lines : list (nat * Line)) : Prop :=
  forall j u line, nth_error lines j = Some (u, line) ->
    line_covers u (binomial_test u) (t j * (Q2R δ / INR runs)) line (Q2R (line_bound line)).

Definition untouched_checker : Prop :=
  forall n δ runs lines, check_untouched n δ runs lines = true -> untouched_ledger δ runs lines.

(** * `binned`: d columns have cuts, and [cuts] lists the number k_v in the column of each split *)

Definition binned_ledger (n : nat) (δ : Q) (classes d : nat) (cuts : list nat) (line : Line) : Prop :=
  line_covers n (binomial_test n) (binned_weight classes d cuts * Q2R δ) line (Q2R (line_bound line)).

Definition binned_checker : Prop :=
  forall n δ classes d cuts line,
    check_binned n δ classes d cuts line = true -> binned_ledger n δ classes d cuts line.

(** * `predictions` and `candidates`: the classifier kept is one of k *)

Definition fixed_ledger (n : nat) (δ : Q) (k : nat) (line : Line) : Prop :=
  line_covers n (binomial_test n) (Q2R δ / INR k) line (Q2R (line_bound line)).

Definition fixed_checker : Prop := forall n δ k line, check_fixed n δ k line = true -> fixed_ledger n δ k line.

(** * Slices, and losses

    δ is cut into equal parts, and the method's ledger is checked with one part in place of δ. That shows that e^−L,
    for the L of the line kept, is at most the classifier's share of a part. Every other bound has a [share] of e^−L.

    Each slice has its number of rows and its line. *)
Definition slices_ledger (L share : Q) (lines : list (nat * Line)) : Prop :=
  forall rows line, In (rows, line) lines ->
    line_covers rows (binomial_test rows) (exp (- Q2R L) * Q2R share) line (Q2R (line_bound line)).

Definition slices_checker : Prop :=
  forall n L share lines, check_slices n L share lines = true -> slices_ledger L share lines.

(** The bound p on a mean loss is 1 or more, or the wealth at p reaches e^own. Each loss comes with how often it
    occurred, and each bet is a weight, a stake, and a hint that plays no part here. *)
Definition betting_ledger (L share own p : Q) (bets : list (Q * Q * Q)) (losses : list (Q * nat)) : Prop :=
  let weight (b : Q * Q * Q) := Q2R (fst (fst b)) in
  let stake (b : Q * Q * Q) := Q2R (snd (fst b)) in
  exp (- Q2R own) <= exp (- Q2R L) * Q2R share /\
  (forall b, In b bets -> 0 <= weight b /\ 0 <= stake b <= 1) /\ sum bets weight <= 1 /\
  (1 <= Q2R p \/
   exp (Q2R own) <= sum bets (fun b =>
     weight b * product losses (fun l => (1 - stake b + stake b * (1 - Q2R (fst l)) / (1 - Q2R p)) ^ snd l))).

Definition betting_checker : Prop :=
  forall L share own p bets losses,
    check_betting L share own p bets losses = true -> betting_ledger L share own p bets losses.

(** * `paper` and `exact`: every "≥" of the procedure in docs/proofs/proof.md, up to the iterate that is kept *)

Section GhostLedger.
  (** [drawn m l r U] says that T̄(r) ≤ U, where T̄(r) is the chance of a rank above r. *)
  Context (n n' : nat) (test : GapTest) (drawn : nat -> R -> nat -> R -> Prop).

  (** Steps 2 and 3. *)
  Definition ghost_line (δ_j : R) (line : Line) (b : R) : Prop :=
    line_covers n test δ_j line b /\ Rmin 1 (output n' b) <= Q2R (line_bound line).

  (** Steps 4 and 5. *)
  Definition ghost_move (m : nat) (b : R) (move : Move) : Prop :=
    (1 <= m)%nat /\ 0 <= b /\ INR m + INR n' * b <= Q2R (move_l_bar move) /\
    (1 <= move_rank move)%nat /\ drawn m (Q2R (move_l_bar move)) (move_rank move) (Q2R (move_uniform move)).

  Fixpoint ghost_ledger_from (j : nat) (δ_j : R) (steps : list (Line * Move)) (kept : Line) : Prop :=
    match steps with
    | [] => exists b, ghost_line δ_j kept b
    | (line, move) :: later =>
        (exists b, ghost_line δ_j line b /\ ghost_move (line_errors line) b move) /\
        ghost_ledger_from (S j) (next_level (t j) (t (S j)) (q n n' (move_rank move)) δ_j) later kept
    end.

  (** Each of the runs has an equal share of δ. *)
  Definition ghost_ledger (δ : Q) (runs : nat) := ghost_ledger_from 0 (first_level (t 0) (Q2R δ / INR runs)).
End GhostLedger.

Definition geometric_drawn (m : nat) (l : R) (r : nat) (U : R) : Prop := geometric_survival m l r <= U.
Definition exactly_drawn (m : nat) (l : R) (r : nat) (U : R) : Prop :=
  exists k, l = INR (m + k) /\ exact_survival m k r <= U.

Definition paper_ledger (n n' : nat) := ghost_ledger n n' (wor_test n n') geometric_drawn.
Definition exact_ledger (n n' : nat) := ghost_ledger n n' (hypergeometric_test n n') exactly_drawn.

Definition paper_checker : Prop :=
  forall n n' δ runs steps kept,
    check_paper n n' δ runs steps kept = true -> paper_ledger n n' δ runs steps kept.

Definition exact_checker : Prop :=
  forall n n' δ runs steps kept,
    check_exact n n' δ runs steps kept = true -> exact_ledger n n' δ runs steps kept.

(** Method `paper` with any PUB but G_WOR. Its values are held to the exact tail, as those of the other methods
    always are. *)
Definition confirmed_ledger (n n' : nat) := ghost_ledger n n' (hypergeometric_test n n') geometric_drawn.

Definition confirmed_checker : Prop :=
  forall n n' δ runs steps kept,
    check_confirmed n n' δ runs steps kept = true -> confirmed_ledger n n' δ runs steps kept.
