(** Theorem 1 as the code runs it: with any PUB, any step weights, rounding, restarts and a pilot. *)

Require Export S6_Procedure.

(** A law of which some mass may be missing, such as a partial sum of a series. Every law is one.
    Its support is finite too, so a draw that is unbounded in the code is one only when it is cut off. *)
Class IsPartialLaw {A} (E : Law A) : Prop := {
  part_le : forall f g, (forall a, f a <= g a) -> E f <= E g;
  part_add : forall f g, E (fun a => f a + g a) = E f + E g;
  part_mul : forall c f, E (fun a => c * f a) = c * E f;
  part_total : E (fun _ => 1) <= 1 }.

(** * What it is for a method to be sound

    From a training set, a method draws a list of classifiers, each with a bound on its risk. It is sound at
    the level δ if all those bounds hold together, but for a probability of δ. So any of them may be kept. *)
Definition Reports (Z : Type) := list ((Z -> bool) * R).
Definition ReportingMethod (Z : Type) := list Z -> Law (Reports Z).

Definition some_report_fails {Z} (D : Distribution Z) (reports : Reports Z) : Prop :=
  exists c B, In (c, B) reports /\ B < risk D c.

Definition is_sound_method {Z} (D : Distribution Z) (n : nat) (δ : R) (method : ReportingMethod Z) : Prop :=
  (forall train, IsPartialLaw (method train)) /\
  Pr (train <~ iid D n ;; method train) (some_report_fails D) <= δ.

(** * The procedure with rounding

    The run so far: the rank drawn and the point updated on at each step, the latest first. *)
Definition Trail (Z : Type) := list (nat * Z).

(** What a program computes at a step. Each may be any function of the training set and the run so far. *)
Record Program (Z : Type) := {
  test_bound : list Z -> Trail Z -> R;          (* b_j, for the error rate on the test set *)
  reported_bound : list Z -> Trail Z -> R;      (* B_j, for the risk *)
  law_of_rank : list Z -> Trail Z -> Law nat;   (* the law of R_j *)
  stops_after : list Z -> Trail Z -> bool }.
Arguments test_bound {Z}. Arguments reported_bound {Z}. Arguments law_of_rank {Z}. Arguments stops_after {Z}.

(** c_j. *)
Fixpoint state_after {Z C} (L : Learner Z C) (trail : Trail Z) : C :=
  match trail with [] => start L | (_, point) :: before => update L (state_after L before) point end.

(** q(R_0) ⋯ q(R_{j−1}). *)
Fixpoint rank_weights {Z} (n n' : nat) (trail : Trail Z) : R :=
  match trail with [] => 1 | (r, _) :: before => q n n' r * rank_weights n n' before end.

(** m_j, and δ_j = (δ_o/2)·q(R_0) ⋯ q(R_{j−1})·t_j. *)
Definition errors_after {Z C} (L : Learner Z C) (train : list Z) (trail : Trail Z) : nat :=
  errors (wrong L (state_after L trail)) train.
Definition level_after {Z} (n n' : nat) (t : nat -> R) (δ_o : R) (trail : Trail Z) : R :=
  δ_o / 2 * rank_weights n n' trail * t (length trail).

(** The reports from the end of a trail on, for at most [more] further updates. *)
Fixpoint reports_from {Z C} (L : Learner Z C) (P : Program Z) (more : nat) (trail : Trail Z) (train : list Z)
    : Law (Reports Z) :=
  let c := wrong L (state_after L trail) in
  let here := (c, reported_bound P train trail) in
  match more, errors c train, stops_after P train trail with
  | S more, S _, false =>
      R_j <~ law_of_rank P train trail ;;
      point <~ uniform (filter c train) ;;
      later <~ reports_from L P more ((R_j, point) :: trail) train ;;
      certainly (here :: later)
  | _, _, _ => certainly [here]
  end.

Definition run_program {Z C} (L : Learner Z C) (P : Program Z) (max_steps : nat) : ReportingMethod Z :=
  reports_from L P max_steps [].

(** * Three conditions on the law of R_j, given m_j and b_j *)
Definition RankCondition := nat -> R -> Law nat -> Prop.

(** All that the proof needs: P(R ≤ r) ≤ r·m/(m + k), for every number k of test errors that b allows. *)
Definition ranks_late_enough (n' : nat) : RankCondition := fun m b law =>
  forall k r, (k <= n')%nat -> INR k <= INR n' * b ->
    Pr law (fun R_j => (R_j <= r)%nat) <= INR r * (INR m / INR (m + k)).

(** R is, in law, no less than a rank whose chance to exceed r is T(r). *)
Definition ranks_at_least (T : nat -> R) (law : Law nat) : Prop :=
  forall r, Pr law (fun R_j => (R_j <= r)%nat) <= 1 - T r.

(** Method [paper]: the geometric law, with l̄ and then the rank rounded up. *)
Definition geometric_survival (m : nat) (l : R) (r : nat) : R := ((l - INR m) / l) ^ r.

Definition geometric_ranks (n' : nat) : RankCondition := fun m b law =>
  exists l, INR m + INR n' * b <= l /\ INR m <= l /\ ranks_at_least (geometric_survival m l) law.

(** Method [exact]: l̄ = m + k is an integer, with k ≥ ⌊n′·min(b, 1)⌋, and the rank has its own law:
    C(l̄ − r, m)/C(l̄, m), which is the product over i < r of (k − i)/(l̄ − i), and is 0 for r > k. *)
Fixpoint exact_survival (m k r : nat) : R :=
  match r with O => 1 | S i => exact_survival m k i * (INR (k - i) / INR (m + (k - i))) end.

Definition exact_ranks (n' : nat) : RankCondition := fun m b law =>
  exists k, INR n' * Rmin b 1 < INR k + 1 /\ ranks_at_least (exact_survival m k) law.

(** The code draws R by inversion: U is a uniform that is rounded down, and R is any rank with T(R) ≤ U. *)
Definition is_rounded_uniform (U : Law R) : Prop :=
  IsPartialLaw U /\ forall x, 0 <= x <= 1 -> Pr U (fun u => x <= u) <= 1 - x.

Definition inverts (T : nat -> R) (rank : R -> nat) : Prop :=
  (forall r, 0 <= T (S r) <= T r) /\ T O = 1 /\ forall u, 0 < u -> T (rank u) <= u.

Definition rank_by_inversion : Prop :=
  forall (U : Law R) (T : nat -> R) (rank : R -> nat),
    is_rounded_uniform U -> Pr U (fun u => u <= 0) = 0 -> inverts T rank ->
    ranks_at_least T (u <~ U ;; certainly (rank u)).

(** * The theorems *)

(** The settings, fixed beforehand: a PUB G, step weights t_j, and the level. *)
Definition valid_settings (n n' : nat) (G : Gap) (t : nat -> R) (δ_o : R) : Prop :=
  (0 < n)%nat /\ (0 < n')%nat /\ 0 < δ_o /\ is_wor_pub n n' G /\ is_monotone G /\
  (forall j, 0 <= t j) /\ (forall k, sum_below k t <= 1).

(** Each "=" of §6.4 may be rounded to the safe side. b_j is taken at a level δ ≤ δ_j, or else is at least 1,
    which covers t_j = 0, an infinite gap and a closed ledger. *)
Definition rounds_safely {Z C} (L : Learner Z C) (n n' : nat) (G : Gap) (t : nat -> R) (δ_o : R)
    (ranks : RankCondition) (P : Program Z) : Prop :=
  forall train trail,
    let m := errors_after L train trail in
    let b := test_bound P train trail in
    let law := law_of_rank P train trail in
    (1 <= b \/ exists δ, 0 < δ <= level_after n n' t δ_o trail /\ INR m / INR n + G m δ <= b) /\
    Rmin 1 (b + 1 / INR n') <= reported_bound P train trail /\
    ((0 < m)%nat -> IsPartialLaw law /\ ranks m b law).

Definition sound_with (ranks : nat -> RankCondition) : Prop :=
  forall (Z C : Type) (L : Learner Z C) (D : Distribution Z) n n' G t δ_o (P : Program Z) max_steps,
    valid_settings n n' G t δ_o -> rounds_safely L n n' G t δ_o (ranks n') P ->
    is_sound_method D n δ_o (run_program L P max_steps).

Definition rounded_theorem : Prop := sound_with ranks_late_enough.
Definition paper_theorem : Prop := sound_with geometric_ranks.
Definition exact_theorem : Prop := sound_with exact_ranks.

(** The two halves of the proof, for any PUB. Here the bounds are not clipped at 1, so B_j − 1/n′ stands for
    b_j. *)
Definition some_test_fails {Z} (n' : nat) (test : list Z) (reports : Reports Z) : Prop :=
  exists c B, In (c, B) reports /\ B - 1 / INR n' < error_rate c test.

Definition never_clips {Z} (n' : nat) (P : Program Z) : Prop :=
  forall train trail, test_bound P train trail + 1 / INR n' <= reported_bound P train trail.

Definition rounded_given_z : Prop :=
  forall (Z C : Type) (L : Learner Z C) n n' G t δ_o (P : Program Z) max_steps (z : list Z),
    valid_settings n n' G t δ_o -> rounds_safely L n n' G t δ_o (ranks_late_enough n') P ->
      never_clips n' P ->
    length z = (n + n')%nat ->
    Pr (s <~ random_split z n ;; reports <~ run_program L P max_steps (fst s) ;; certainly (snd s, reports))
       (fun '(test, reports) => some_test_fails n' test reports) <= δ_o / 2.

Definition theorem_1_lift : Prop :=
  forall (Z : Type) (D : Distribution Z) n n' (method : ReportingMethod Z),
    (0 < n')%nat -> (forall train, IsPartialLaw (method train)) ->
    Pr (train <~ iid D n ;; method train) (some_report_fails D) <=
    2 * Pr (train <~ iid D n ;; test <~ iid D n' ;; reports <~ method train ;; certainly (test, reports))
           (fun '(test, reports) => some_test_fails n' test reports).

(** * Restarts

    s runs, each at the level δ/s, hold together at δ. They need not be independent. *)
Definition restarts : Prop :=
  forall (Outcome : Type) (law : Law Outcome) (run_fails : nat -> Outcome -> Prop) (s : nat) (δ : R),
    IsPartialLaw law -> (0 < s)%nat -> (forall i, (i < s)%nat -> Pr law (run_fails i) <= δ / INR s) ->
    Pr law (fun o => exists i, (i < s)%nat /\ run_fails i o) <= δ.

(** In particular, s sound methods may be run on one training set, and their reports pooled. *)
Fixpoint pooled {Z} (method : nat -> ReportingMethod Z) (s : nat) : ReportingMethod Z := fun train =>
  match s with
  | O => certainly []
  | S i => earlier <~ pooled method i train ;; last <~ method i train ;; certainly (earlier ++ last)
  end.

Definition pooled_restarts : Prop :=
  forall (Z : Type) (D : Distribution Z) n δ (method : nat -> ReportingMethod Z) s, (0 < s)%nat ->
    (forall i, is_sound_method D n (δ / INR s) (method i)) -> is_sound_method D n δ (pooled method s).

(** * The pilot

    A random k of the k + n rows are set aside. The method, and so the learner and its scaling, may depend on
    them in any way, and is run on the other n. *)
Definition with_pilot {Z} (k : nat) (method : list Z -> ReportingMethod Z) : ReportingMethod Z :=
  fun rows => s <~ random_split rows k ;; method (fst s) (snd s).

Definition pilot_theorem : Prop :=
  forall (Z : Type) (D : Distribution Z) k n δ (method : list Z -> ReportingMethod Z),
    (forall pilot, is_sound_method D n δ (method pilot)) ->
      is_sound_method D (k + n) δ (with_pilot k method).

(** * The hypotheses can be met

    The program that uses G_WOR and the paper's t_j, rounds nothing, and draws R_j from [ranks m_j b_j]. *)
Definition unrounded {Z C} (L : Learner Z C) (n n' : nat) (δ_o : R) (ranks : nat -> R -> Law nat) :
  Program Z :=
  let b train trail :=
    let m := errors_after L train trail in INR m / INR n + G_WOR n n' m (level_after n n' t δ_o trail) in
  {| test_bound := b;
     reported_bound := fun train trail => b train trail + 1 / INR n';
     law_of_rank := fun train trail => ranks (errors_after L train trail) (b train trail);
     stops_after := fun _ _ => false |}.

Definition geometric_draw (n' K m : nat) (b : R) : Law nat := ranks_up_to K m (INR m + INR n' * b).

Definition exact_draw (n' m : nat) (b : R) : Law nat :=
  let k := Z.to_nat (Int_part (INR n' * Rmin b 1)) in
  fun f => sum_below (S k) (fun i => (exact_survival m k i - exact_survival m k (S i)) * f (S i)).

Definition is_met_by (ranks : nat -> RankCondition) (rank_draw : nat -> nat -> R -> Law nat) : Prop :=
  forall (Z C : Type) (L : Learner Z C) n n' δ_o, (0 < n)%nat -> (0 < n')%nat -> 0 < δ_o ->
    let P := unrounded L n n' δ_o (rank_draw n') in
    valid_settings n n' (G_WOR n n') t δ_o /\ rounds_safely L n n' (G_WOR n n') t δ_o (ranks n') P /\
    never_clips n' P.

Definition paper_theorem_instance : Prop :=
  forall K, is_met_by geometric_ranks (fun n' => geometric_draw n' K).
Definition exact_theorem_instance : Prop := is_met_by exact_ranks exact_draw.
Definition rounded_theorem_instance : Prop := is_met_by ranks_late_enough exact_draw.
Definition rounded_given_z_instance : Prop := rounded_theorem_instance.

(** Method [exact] is a sound method at every level, whatever learner the pilot or the restart picks. *)
Definition pilot_theorem_instance : Prop :=
  forall (Z C : Type) (L : Learner Z C) (D : Distribution Z) n n' δ max_steps,
    (0 < n)%nat -> (0 < n')%nat -> 0 < δ ->
    is_sound_method D n δ (run_program L (unrounded L n n' δ (exact_draw n')) max_steps).
Definition pooled_restarts_instance : Prop := pilot_theorem_instance.
Definition theorem_1_lift_instance : Prop := pilot_theorem_instance.

(** Two runs, of which each fails on its own one of four equally likely outcomes. *)
Definition restarts_instance : Prop :=
  let law := uniform [0; 1; 2; 3]%nat in
  IsPartialLaw law /\ forall i, (i < 2)%nat -> Pr law (fun o => o = i) <= (1 / 2) / INR 2.

(** The first bit of U, if it is 1, and the rank of one mistake among two. *)
Definition rank_by_inversion_instance : Prop :=
  let U : Law R := fun f => f (1 / 2) / 2 in
  is_rounded_uniform U /\ Pr U (fun u => u <= 0) = 0 /\
  inverts (exact_survival 1 1) (fun u => if Rle_dec (1 / 2) u then 1%nat else 2%nat).
