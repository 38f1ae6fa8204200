(** Beyond the paper: a PUB from outside, each of whose values is put to one exact tail (docs/proofs/extensions.md).

    Nothing is assumed of the function that gives the values. *)

Require Export S4_Lemmas Extension_PUBs Extension_Procedure.

(** * The test

    b is the bound m/n + G on a rate, after m training errors at the level δ. If negative, it is raised to 0. *)
Definition passes_iid (n m : nat) (δ b : R) : Prop :=
  1 <= b \/ Pr (binomial n (Rmax b 0)) (fun i => (i <= m)%nat) <= δ.

(** K = m + ⌊n′b⌋ + 1, the first count of errors on all n + n′ points that b excludes. *)
Definition first_excluded (n' m : nat) (b : R) : nat := m + Z.to_nat (Int_part (INR n' * Rmax b 0)) + 1.

Definition passes_wor (n n' m : nat) (δ b : R) : Prop :=
  1 <= b \/ hypergeometric_tail (n + n') (first_excluded n' m b) n m <= δ.

(** * A value that passes is at least the exact PUB's

    [pub_binomial] and [pub_hypergeometric] say that these G exist, have their level and are monotone. *)
Definition confirmed_binomial : Prop :=
  forall n G m δ b, is_infimum (binomial_test n) G ->
    passes_iid n m δ b -> INR m / INR n + G m δ <= Rmax b 0.

Definition confirmed_hypergeometric : Prop :=
  forall n n' G m δ b, (0 < n')%nat -> is_infimum (hypergeometric_test n n') G ->
    passes_wor n n' m δ b -> INR m / INR n + G m δ <= Rmax b 0.

(** * Lemma 2

    Every value that passes is a true bound, for all classifiers at once. So it does not matter how a value
    was found. Its level ε may be rounded down. *)
Definition confirmed_lemma_2 : Prop :=
  forall (Z C : Type) (D : Distribution Z) (wrong : C -> Z -> bool) n μ δ,
    (0 < n)%nat -> sub_probability μ -> 0 < δ <= 1 ->
    Pr (iid D n) (fun train => exists c ε b,
         0 < ε <= μ c * δ /\ passes_iid n (errors (wrong c) train) ε b /\ Rmax b 0 < risk D (wrong c)) <= δ.

(** * Theorem 1

    [accepts] is the program's verdict on the value that it was given at a step. *)
Definition Verdicts (Z : Type) := list Z -> Trail Z -> bool.

(** As [reports_from], but one value that is not accepted ends the run, which then issues nothing. *)
Fixpoint issued_from {Z C} (L : Learner Z C) (P : Program Z) (accepts : Verdicts Z)
    (more : nat) (trail : Trail Z) (train : list Z) : Law (option (Reports Z)) :=
  let c := wrong L (state_after L trail) in
  let here := (c, reported_bound P train trail) in
  if accepts train trail then
    match more, errors c train, stops_after P train trail with
    | S more, S _, false =>
        R_j <~ law_of_rank P train trail ;;
        point <~ uniform (filter c train) ;;
        later <~ issued_from L P accepts more ((R_j, point) :: trail) train ;;
        certainly (option_map (cons here) later)
    | _, _, _ => certainly (Some [here])
    end
  else certainly None.

(** As [rounds_safely], but with no PUB, and only of the steps that are accepted. There b_j passes the test
    at a level δ ≤ δ_j, or else is at least 1. *)
Definition confirms {Z C} (L : Learner Z C) (n n' : nat) (t : nat -> R) (δ_o : R)
    (ranks : RankCondition) (P : Program Z) (accepts : Verdicts Z) : Prop :=
  forall train trail, accepts train trail = true ->
    let m := errors_after L train trail in
    let b := test_bound P train trail in
    let law := law_of_rank P train trail in
    (1 <= b \/ exists δ, 0 < δ <= level_after n n' t δ_o trail /\ passes_wor n n' m δ b) /\
    Rmin 1 (Rmax b 0 + 1 / INR n') <= reported_bound P train trail /\
    ((0 < m)%nat -> IsPartialLaw law /\ ranks m (Rmax b 0) law).

(** The chance that the run issues its reports and one of them is false. It is not conditional on issuing. *)
Definition sound_when_confirmed (ranks : nat -> RankCondition) : Prop :=
  forall (Z C : Type) (L : Learner Z C) (D : Distribution Z) n n' t δ_o P accepts max_steps,
    (0 < n)%nat -> (0 < n')%nat -> 0 < δ_o -> (forall j, 0 <= t j) -> (forall k, sum_below k t <= 1) ->
    confirms L n n' t δ_o (ranks n') P accepts ->
    Pr (train <~ iid D n ;; issued_from L P accepts max_steps [] train)
       (fun issued => exists reports, issued = Some reports /\ some_report_fails D reports) <= δ_o.

(** For the methods [paper] and [exact]. *)
Definition confirmed_theorem : Prop := sound_when_confirmed geometric_ranks /\ sound_when_confirmed exact_ranks.

(** * A value that fails is a counterexample

    It is one to any gap G whose risk bound, at that level, is no greater for fewer errors. *)
Definition rate_bound (n : nat) (G : Gap) (m : nat) (δ : R) : R := INR m / INR n + G m δ.

Definition rises_to (n : nat) (G : Gap) (m : nat) (δ : R) : Prop :=
  forall i, (i <= m)%nat -> rate_bound n G i δ <= rate_bound n G m δ.

Definition refuted_binomial : Prop :=
  forall n G m δ, 0 < δ <= 1 -> rises_to n G m δ -> ~ passes_iid n m δ (rate_bound n G m δ) ->
    (exists p, 0 <= p <= 1 /\ δ < Pr (binomial n p) (fun i => rate_bound n G i δ < p)) /\ ~ is_iid_pub n G.

(** It fails too often on every set of n + n′ points with K errors, and there is such a set. *)
Definition refuted_hypergeometric : Prop :=
  forall n n' G m δ, (0 < n')%nat -> (m <= n)%nat -> 0 < δ <= 1 ->
    rises_to n G m δ -> ~ passes_wor n n' m δ (rate_bound n G m δ) ->
    (forall (Z : Type) (z : list Z) (wrong : Z -> bool),
       length z = (n + n')%nat -> errors wrong z = first_excluded n' m (rate_bound n G m δ) ->
       δ < Pr (random_split z n)
              (fun '(train, test) => rate_bound n G (errors wrong train) δ < error_rate wrong test)) /\
    ~ is_wor_pub n n' G.

(** * The hypotheses can be met

    With n = n′ = 2, no training error and δ = 1/4, the bound 1/2 passes each test, and the gap 0 fails it. *)
Definition confirmed_binomial_instance : Prop :=
  (exists G, is_infimum (binomial_test 2) G) /\ passes_iid 2 O (1 / 4) (1 / 2).
Definition confirmed_hypergeometric_instance : Prop :=
  (exists G, is_infimum (hypergeometric_test 2 2) G) /\ passes_wor 2 2 O (1 / 4) (1 / 2).

Definition refuted_binomial_instance : Prop :=
  let G : Gap := fun _ _ => 0 in
  rises_to 2 G O (1 / 4) /\ ~ passes_iid 2 O (1 / 4) (rate_bound 2 G O (1 / 4)).
Definition refuted_hypergeometric_instance : Prop :=
  let G : Gap := fun _ _ => 0 in
  rises_to 2 G O (1 / 4) /\ ~ passes_wor 2 2 O (1 / 4) (rate_bound 2 G O (1 / 4)).

(** One classifier has all of δ = 1/4. *)
Definition confirmed_lemma_2_instance : Prop :=
  sub_probability (fun _ : unit => 1) /\ passes_iid 2 O (1 * (1 / 4)) (1 / 2).

(** Take any function at all for b_j. Some program uses its values, rounds nothing, draws R_j from
    [rank_draw], and accepts just those that pass at δ_j. *)
Definition confirms_any (ranks : nat -> RankCondition) (rank_draw : nat -> nat -> R -> Law nat) : Prop :=
  forall (Z C : Type) (L : Learner Z C) n n' δ_o (outside : list Z -> Trail Z -> R),
    let b train trail := Rmax (outside train trail) 0 in
    let P := {| test_bound := outside;
                reported_bound := fun train trail => b train trail + 1 / INR n';
                law_of_rank := fun train trail => rank_draw n' (errors_after L train trail) (b train trail);
                stops_after := fun _ _ => false |} in
    exists accepts, confirms L n n' t δ_o (ranks n') P accepts /\
      forall train trail, let δ_j := level_after n n' t δ_o trail in
        accepts train trail = true <->
        0 < δ_j /\ passes_wor n n' (errors_after L train trail) δ_j (outside train trail).

Definition confirmed_theorem_instance : Prop :=
  (forall K, confirms_any geometric_ranks (fun n' => geometric_draw n' K)) /\ confirms_any exact_ranks exact_draw.
