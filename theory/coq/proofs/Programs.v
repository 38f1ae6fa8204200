(** Theorem 1 for a program that rounds: the lift to the true risk, and the two laws of the rank. *)

Require Export Potential.

(** * The lift

    Fix the reports. If one fails, then by the binomial median it fails on half of all test sets. *)
Lemma failure_shows_on_test {Z} (D : Distribution Z) n' reports : (0 < n')%nat ->
  indicator (some_report_fails D reports) <=
  2 * iid D n' (fun test => indicator (counted_test_fails n' (fun B => B < 1) test reports)).
Proof.
  intros positive%lt_0_INR.
  destruct (Classical_Prop.classic (some_report_fails D reports)) as [fails|holds].
  2:{ rewrite (indicator_false _ holds); apply Rmult_le_pos; [lra|].
      apply mean_at_least; intro; apply indicator01. }
  rewrite (indicator_true _ fails); destruct fails as (c & B & inside & fails).
  pose proof (risk01 D c) as range; pose proof (binomial_median n' _ range) as median.
  rewrite <- cnt_binomial in median.
  apply Rle_trans with (2 * (1 / 2)); [lra|apply Rmult_le_compat_l; [lra|]].
  eapply Rle_trans; [exact median|]; apply iid_le; intros test size.
  rewrite <- indicator_lt; apply indicator_le; intro many.
  exists c, B; split; [exact inside|split; [lra|]].
  unfold error_rate; rewrite size.
  apply Rmult_lt_reg_l with (INR n'); [exact positive|].
  field_simplify; nra.
Qed.

Lemma lift_of_method {Z} (D : Distribution Z) n n' (method : ReportingMethod Z) :
  (0 < n')%nat -> (forall train, IsPartialLaw (method train)) ->
  Pr (train <~ iid D n ;; method train) (some_report_fails D) <=
  2 * iid D n (fun train => iid D n' (fun test =>
        Pr (method train) (counted_test_fails n' (fun B => B < 1) test))).
Proof.
  intros positive partial; unfold Pr, draw.
  rewrite <- mean_mul; apply mean_le; intro train; specialize (partial train).
  rewrite <- (part_iid_swap (E:=method train) D n'
               (fun reports test => indicator (counted_test_fails n' (fun B => B < 1) test reports))).
  rewrite <- (part_mul (E:=method train)).
  apply part_le; intro; now apply failure_shows_on_test.
Qed.

Theorem theorem_1_lift_holds : theorem_1_lift.
Proof.
  intros Z D n n' method positive partial.
  eapply Rle_trans; [apply (lift_of_method D n n'); assumption|].
  apply Rmult_le_compat_l; [lra|]; unfold Pr; cbn [draw certainly].
  apply mean_le; intro train; apply mean_le; intro test; specialize (partial train).
  apply part_le; intro; apply indicator_le; intros (c & B & ? & _ & ?); now exists c, B.
Qed.

Theorem rounded_given_z_holds : rounded_given_z.
Proof.
  intros Z C L n n' G t δ_o P max_steps z settings safe unclipped size.
  eapply Rle_trans;
    [|apply (test_bounds_hold_given_z L n n' G t δ_o z settings size P safe (fun _ => True)); auto].
  unfold Pr; cbn [draw certainly]; apply mean_le; intro s.
  apply (part_le (IsPartialLaw:=reports_are_partial L n n' G t δ_o P safe (fst s) max_steps [])).
  intro; apply indicator_le; intros (c & B & ? & ?); now exists c, B.
Qed.

(** The training and test sets are a random split of n + n′ independent points. A bound below 1 was not
    clipped. *)
Theorem rounded_theorem_holds : rounded_theorem.
Proof.
  intros Z C L D n n' G t δ_o P max_steps settings safe.
  pose proof (fun train => reports_are_partial L n n' G t δ_o P safe train max_steps []) as partial.
  split; [exact partial|].
  eapply Rle_trans; [apply (lift_of_method D n n'); [apply settings|exact partial]|].
  pose (fails s := Pr (run_program L P max_steps (fst s)) (counted_test_fails n' (fun B => B < 1) (snd s))).
  change (2 * iid D n (fun train => iid D n' (fun test => fails (train, test))) <= δ_o).
  rewrite <- (exchangeable D (n + n')) by reflexivity.
  enough (H : iid D (n + n') (fun z => random_split z n fails) <= iid D (n + n') (fun _ => δ_o / 2))
    by (rewrite mean_const in H; lra).
  apply iid_le; intros z size.
  apply (test_bounds_hold_given_z L n n' G t δ_o z settings size P safe).
  intros train trail; destruct (safe train trail) as (_ & clipped & _).
  revert clipped; unfold Rmin; destruct Rle_dec; lra.
Qed.

(** * The laws of the rank

    Under either law, each rank has a chance of at most m/l̄. *)
Lemma rounds_safely_weaken {Z C} (L : Learner Z C) n n' G t δ_o (strong weak : RankCondition) P :
  (forall m b law, (0 < m)%nat -> strong m b law -> weak m b law) ->
  rounds_safely L n n' G t δ_o strong P -> rounds_safely L n n' G t δ_o weak P.
Proof.
  intros H safe train trail; destruct (safe train trail) as (? & ? & ranks).
  split; [assumption|split; [assumption|]].
  intro some; destruct (ranks some); auto.
Qed.

Lemma late_if_each_rank_is_rare (T : nat -> R) a law r :
  T O = 1 -> (forall i, T i - T (S i) <= a) -> ranks_at_least T law ->
  Pr law (fun x => (x <= r)%nat) <= INR r * a.
Proof.
  intros first rare late; eapply Rle_trans; [apply late|].
  induction r as [|r IH]; [simpl; lra|].
  rewrite S_INR; specialize (rare r); lra.
Qed.

Lemma hit_chance_le m k l : (0 < m)%nat -> INR (m + k) <= l -> INR m / l <= INR m / INR (m + k).
Proof.
  intros; apply Rmult_le_compat_l; [apply pos_INR|].
  apply Rinv_le_contravar; [apply lt_0_INR; lia|assumption].
Qed.

Lemma geometric_survival_step m l i : (0 < m)%nat -> INR m <= l ->
  geometric_survival m l i - geometric_survival m l (S i) = rank_mass m l (S i) /\
  0 <= rank_mass m l (S i) <= INR m / l /\ 0 <= geometric_survival m l i.
Proof.
  intros some%lt_0_INR large; unfold geometric_survival, rank_mass.
  replace (S i - 1)%nat with i by lia.
  replace ((l - INR m) / l) with (1 - INR m / l) by (field; lra).
  assert (INR m / l * l = INR m) by (field; lra).
  set (p := INR m / l) in *; assert (0 <= p <= 1) by nra.
  assert (0 <= (1 - p) ^ i <= 1) by (induction i; simpl; nra).
  simpl; repeat split; nra.
Qed.

Lemma geometric_is_late n' m b law :
  (0 < m)%nat -> geometric_ranks n' m b law -> ranks_late_enough n' m b law.
Proof.
  intros some (l & covers & large & late) k r _ allowed.
  apply (late_if_each_rank_is_rare (geometric_survival m l)); [reflexivity|intro i|exact late].
  destruct (geometric_survival_step m l i some large) as (-> & ? & _).
  pose proof (hit_chance_le m k l some ltac:(rewrite plus_INR; lra)); lra.
Qed.

(** The chance of the rank i + 1 is T(i)·m/(l̄ − i), and T(i) ≤ (l̄ − i)/l̄. *)
Lemma exact_survival_step m k i : (0 < m)%nat ->
  0 <= exact_survival m k (S i) <= exact_survival m k i /\
  exact_survival m k i - exact_survival m k (S i) <= INR m / INR (m + k).
Proof.
  intro some; pose proof (lt_0_INR _ some).
  assert (size : forall d, 0 < INR (m + d)) by (intro; apply lt_0_INR; lia).
  assert (share : forall j,
    exists u, 0 <= u <= / INR (m + k) /\ exact_survival m k j = u * INR (m + (k - j))).
  { induction j as [|j (u & range & IH)]; cbn [exact_survival].
    - exists (/ INR (m + k)); rewrite Nat.sub_0_r; pose proof (inv_pos (m + k)).
      split; [lra|field; apply Rgt_not_eq, size].
    - pose proof (size (k - j)%nat); pose proof (size (k - S j)%nat); pose proof (pos_INR (k - j)).
      assert (INR (k - j) <= INR (m + (k - S j))) by (apply le_INR; lia).
      set (v := INR (k - j) / INR (m + (k - S j))).
      assert (v * INR (m + (k - S j)) = INR (k - j)) by (unfold v; field; lra).
      assert (0 <= v <= 1) by nra.
      exists (u * v); split; [nra|rewrite IH; unfold v; field; lra]. }
  destruct (share i) as (u & range & value); cbn [exact_survival]; rewrite value.
  pose proof (size (k - i)%nat); pose proof (pos_INR (k - i)).
  replace (_ * (INR (k - i) / _)) with (u * INR (k - i)) by (field; lra).
  rewrite (plus_INR m (k - i)); unfold Rdiv; repeat split; nra.
Qed.

Lemma exact_is_late n' m b law : (0 < m)%nat -> exact_ranks n' m b law -> ranks_late_enough n' m b law.
Proof.
  intros some (whole & covers & late) k r few%le_INR allowed.
  assert (k < S whole)%nat.
  { apply INR_lt; rewrite S_INR; revert covers; unfold Rmin; destruct Rle_dec; lra. }
  apply (late_if_each_rank_is_rare (exact_survival m whole)); [reflexivity|intro i|exact late].
  eapply Rle_trans; [now apply exact_survival_step|].
  apply hit_chance_le, le_INR; lia.
Qed.

Theorem paper_theorem_holds : paper_theorem.
Proof.
  intros Z C L D n n' G t δ_o P max_steps settings safe.
  apply (rounded_theorem_holds Z C L D n n' G t); [exact settings|].
  revert safe; apply rounds_safely_weaken, geometric_is_late.
Qed.

Theorem exact_theorem_holds : exact_theorem.
Proof.
  intros Z C L D n n' G t δ_o P max_steps settings safe.
  apply (rounded_theorem_holds Z C L D n n' G t); [exact settings|].
  revert safe; apply rounds_safely_weaken, exact_is_late.
Qed.

(** If the rank is at most r, then U ≥ T(rank) ≥ T(r). *)
Theorem rank_by_inversion_holds : rank_by_inversion.
Proof.
  intros U T rank [partial rounded] never_0 (falls & first & inverse) r.
  assert (monotone : forall a b, (a <= b)%nat -> 0 <= T b <= T a).
  { induction 1 as [|b _ IH]; [specialize (falls a)|specialize (falls b)]; lra. }
  specialize (rounded (T r) ltac:(specialize (monotone O r ltac:(lia)); lra)).
  apply Rle_trans with (Pr U (fun u => u <= 0) + Pr U (fun u => T r <= u)); [|lra].
  apply (part_union (E:=U) (fun u => (rank u <= r)%nat)); intros u early%monotone.
  destruct (Rle_lt_dec u 0) as [|positive%inverse]; lra.
Qed.
