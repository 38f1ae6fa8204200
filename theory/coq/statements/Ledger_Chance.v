(** The checker joined to the theorems: the chance that it accepts a ledger whose bound is false is at most δ.

    Each event says that there EXISTS such a ledger, with the run's counts and uniforms. So the program that writes
    it may be any function of the rows and of all the draws, later ones too, and may keep any step of any run.
    What stands outside [Pr] is fixed before the rows are seen: δ, n, n′, the numbers of runs and of candidates,
    and which checker is asked. Of k + n rows, a random k are the pilot, or the fitting part. *)

From Coq Require Import QArith.
Require Export Ledgers Extension_Fixed.
Open Scope R_scope.

(** The draws of s independent runs. *)
Fixpoint several {A} (s : nat) (run : Law A) : Law (list A) :=
  match s with
  | O => certainly []
  | S s => first <~ run ;; others <~ several s run ;; certainly (first :: others)
  end.

Definition pilot_rows_and_runs {Z A} (D : Distribution Z) (k n runs : nat) (run : list Z -> list Z -> Law A) :=
  s <~ fitting_and_counted D k n ;; all <~ several runs (run (fst s) (snd s)) ;; certainly (s, all).

(** The line has this classifier's count of errors on these rows, and a bound below its true risk. *)
Definition is_false_line {Z} (D : Distribution Z) (wrong : Z -> bool) (rows : list Z) (line : Line) : Prop :=
  line_errors line = errors wrong rows /\ Q2R (line_bound line) < risk D wrong.

(** * `paper` and `exact` *)

Section Run.
  Context {Z C : Type} (D : Distribution Z) (L : Learner Z C) (train : list Z).

  (** All that is random in a run from c: at each step a uniform, and a mistake to update on. No rank is drawn. *)
  Fixpoint draws_from (U : Law R) (more : nat) (c : C) : Law (list (R * Z)) :=
    match more, errors (wrong L c) train with
    | S more, S _ =>
        u <~ U ;;
        point <~ uniform (filter (wrong L c) train) ;;
        later <~ draws_from U more (update L c point) ;;
        certainly ((u, point) :: later)
    | _, _ => certainly []
    end.

  (** The ledger has the run's counts and uniforms as far as it goes, and the bound that it keeps is false. *)
  Fixpoint is_false_ledger (c : C) (draws : list (R * Z)) (steps : list (Line * Move)) (kept : Line) : Prop :=
    match steps, draws with
    | [], _ => is_false_line D (wrong L c) train kept
    | (line, move) :: later_steps, (u, point) :: later =>
        line_errors line = errors (wrong L c) train /\ Q2R (move_uniform move) = u /\
        is_false_ledger (update L c point) later later_steps kept
    | _ :: _, [] => False
    end.
End Run.

Definition Checker := nat -> nat -> Q -> nat -> list (Line * Move) -> Line -> bool.

Definition chance_of_misleading {Z C} (check : Checker) (D : Distribution Z) (L : list Z -> Learner Z C)
    (U : Law R) (k n n' : nat) (δ : Q) (runs max_steps : nat) : R :=
  Pr (pilot_rows_and_runs D k n runs (fun pilot train => draws_from (L pilot) train U max_steps (start (L pilot))))
     (fun '(pilot, train, all) => exists steps kept, check n n' δ runs steps kept = true /\
        exists draws, In draws all /\ is_false_ledger D (L pilot) train (start (L pilot)) draws steps kept).

(** The uniforms are independent, and their law U is any with P(U ≥ x) ≤ 1 − x. *)
Definition seldom_misleads (check : Checker) : Prop :=
  forall Z C (D : Distribution Z) (L : list Z -> Learner Z C) U k n n' δ runs max_steps,
    (0 < n)%nat -> (0 < n')%nat -> 0 < Q2R δ -> is_rounded_uniform U ->
    chance_of_misleading check D L U k n n' δ runs max_steps <= Q2R δ.

Definition paper_accepted : Prop := seldom_misleads check_paper.
Definition exact_accepted : Prop := seldom_misleads check_exact.
Definition confirmed_accepted : Prop := seldom_misleads check_confirmed.

(** A true uniform that is rounded down to a multiple of 1/W has such a law. *)
Definition truncated_uniform (W : nat) : Law R := i <~ uniform (seq 0 W) ;; certainly (INR i / INR W).
Definition truncated_is_rounded : Prop := forall W, is_rounded_uniform (truncated_uniform W).

(** * `predictions` and `candidates`: [fit fitting i] is candidate i *)

Definition chance_of_false_candidate {Z} (D : Distribution Z) (fit : list Z -> nat -> Z -> bool)
    (k n : nat) (δ : Q) (candidates : nat) : R :=
  Pr (fitting_and_counted D k n) (fun '(fitting, counted) => exists i line,
       (i < candidates)%nat /\ check_fixed n δ candidates line = true /\
       is_false_line D (fit fitting i) counted line).

Definition fixed_accepted : Prop :=
  forall Z (D : Distribution Z) fit k n δ candidates, (0 < n)%nat -> 0 < Q2R δ ->
    chance_of_false_candidate D fit k n δ candidates <= Q2R δ.

(** * `binned`

    [number pilot y] numbers the labels, and a leaf names one of the first [named pilot] numbers. The ledger pays
    for C classes. C may be read from all the rows, if it is no less. If a leaf could name any class
    of the counted rows, this would be false: docs/proofs/trees.md has a counterexample. *)

Definition chance_of_false_tree {X} (D : Distribution (X * nat)) (bins : list (X * nat) -> Bins X)
    (number : list (X * nat) -> nat -> nat) (named : list (X * nat) -> nat) (k n : nat) (δ : Q) : R :=
  Pr (fitting_and_counted D k n) (fun '(pilot, counted) => exists T, is_tree (named pilot) (is_cut (bins pilot)) T /\
       let cuts := map (fun σ => cuts_in (bins pilot) (fst σ)) (splits_of T) in
       let wrong point := tree_wrong (cut_left (bins pilot)) T (fst point, number pilot (snd point)) in
       exists C line, (named pilot <= C)%nat /\
         check_binned n δ C (bin_columns (bins pilot)) cuts line = true /\ is_false_line D wrong counted line).

Definition binned_accepted : Prop :=
  forall X (D : Distribution (X * nat)) bins number named k n δ, (0 < n)%nat -> 0 < Q2R δ ->
    chance_of_false_tree D bins number named k n δ <= Q2R δ.

(** * `untouched`: each run has K probes. Only the line kept need have true counts. *)

Definition chance_of_false_iterate {Z C} (D : Distribution Z) (L : list Z -> Learner Z C)
    (k n : nat) (δ : Q) (runs K : nat) : R :=
  Pr (pilot_rows_and_runs D k n runs (fun _ _ => random_probes n K))
     (fun '(pilot, train, all) => exists probes, In probes all /\ exists j,
        match probe (L pilot) train probes j (start (L pilot)) [] with
        | Some (c, rows) => exists lines, check_untouched n δ runs lines = true /\
            exists line, nth_error lines j = Some (length rows, line) /\
              is_false_line D (wrong (L pilot) c) rows line
        | None => False
        end).

Definition untouched_accepted : Prop :=
  forall Z C (D : Distribution Z) (L : list Z -> Learner Z C) k n δ runs K, (0 < n)%nat -> 0 < Q2R δ <= 1 ->
    chance_of_false_iterate D L k n δ runs K <= Q2R δ.
