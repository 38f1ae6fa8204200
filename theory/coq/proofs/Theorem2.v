(** Eq. (3) and Theorem 2: Markov's inequality for log(1/δ_out), on each training set, and then an
    average. *)

Require Import Calculus Expectation Splitting S7_Theorem2 BalancedGap MeanLevel.

Theorem balanced_procedure_is_procedure_holds : balanced_procedure_is_procedure.
Proof. intros Z C L n K train cap δ_o. reflexivity. Qed.

Lemma least_level_range {C} (run : list (Iterate C)) : levels_in_range run -> 0 < least_level run <= 1.
Proof.
  intro Hrun. unfold least_level. induction run as [|it run IH] using rev_ind; [simpl; lra|].
  apply Forall_app in Hrun as [Hrun%IH Hit%Forall_inv].
  rewrite map_app, fold_left_app. simpl. now apply Rmin_case.
Qed.

Lemma least_level_le {C} (run : list (Iterate C)) it : In it run -> least_level run <= level it.
Proof.
  unfold least_level. induction run as [|last run IH] using rev_ind; [easy|].
  rewrite map_app, fold_left_app. intros [Hin%IH | [-> | []]]%in_app_or; [|apply Rmin_r].
  eapply Rle_trans; [apply Rmin_l | exact Hin].
Qed.

(** Markov's inequality, for any event that makes log(1/δ) at least x at some iterate. *)
Lemma balanced_procedure_tail {Z C} ts cap τ δ_o (L : Learner Z C) n K train x (event : _ -> Prop) :
  capped_setting ts cap τ δ_o -> (1 <= n)%nat -> 0 < x ->
  (forall run, levels_in_range run -> event run -> x <= ln (1 / least_level run)) ->
  Pr (balanced_procedure ts L n K train cap δ_o) event <= mean_log_bound cap τ δ_o / x.
Proof.
  intros setting Hn Hx Hevent. pose proof (Rinv_0_lt_compat x Hx).
  unfold Rdiv. rewrite Rmult_comm.
  pose proof (balanced_procedure_mean_log ts _ _ _ setting L n K train Hn) as Hmean.
  apply (Rmult_le_compat_l (/ x)) in Hmean; [|lra]. apply Rle_trans with (2 := Hmean).
  apply (balanced_procedure_scaled_le _ _ _ _ setting); [assumption|]. intros run Hrun.
  pose proof (log_inverse_nonnegative _ (least_level_range run Hrun)).
  destruct (Classical_Prop.classic (event run)) as [Hyes | Hno].
  - rewrite indicator_true, <- (Rinv_l x) at 1 by (assumption || lra). apply Rmult_le_compat_l; auto; lra.
  - rewrite indicator_false by assumption. nra.
Qed.

(** B/x tends to 0 as x grows. *)
Lemma mean_log_tail_vanishes ts cap τ δ_o η : capped_setting ts cap τ δ_o -> 0 < η ->
  exists x₀, forall x, x₀ < x -> 0 <= mean_log_bound cap τ δ_o / x < η.
Proof.
  intros (Hδ & Hτ & Hts) Hη. specialize (Hts O ltac:(lia)).
  assert (HB : 0 <= mean_log_bound cap τ δ_o).
  { unfold mean_log_bound. replace (2 / (τ * δ_o)) with (1 / (τ * δ_o / 2)) by (field; lra).
    pose proof (log_inverse_nonnegative (τ * δ_o / 2) ltac:(nra)).
    pose proof (growth_at_least_one cap). nra. }
  set (B := mean_log_bound cap τ δ_o) in *. exists (B / η). intros x Hx.
  assert (0 <= B / η) by now apply Rle_mult_inv_pos.
  split; [apply Rle_mult_inv_pos; lra|].
  assert (B / η * η = B) by (field; lra). assert (B / x * x = B) by (field; lra).
  apply Rmult_lt_reg_r with x; nra.
Qed.

Theorem theorem_2_mean_level_holds : theorem_2_mean_level.
Proof.
  intros ts cap τ δ_o setting Z C L n K z Hn.
  apply (mean_at_most (E := random_split z n)). intro parts. now apply balanced_procedure_mean_log.
Qed.

Theorem eq_3_holds : eq_3.
Proof.
  intros ts cap τ δ_o setting tail. split.
  - intros Z C L n K z ε Hn Hε. apply (mean_at_most (E := random_split z n)). intro parts.
    apply (balanced_procedure_tail _ _ _ _ _ _ _ _ _ (fun run => least_level run < ε)); auto.
    + rewrite log_inverse by lra. pose proof (ln_increasing ε 1). rewrite ln_1 in *. lra.
    + intros run Hrun%least_level_range Hsmall. apply log_inverse_falls. lra.
  - intros η Hη. destruct (mean_log_tail_vanishes _ _ _ _ η setting Hη) as [x₀ Hx₀].
    exists (exp (- x₀)). split; [apply exp_pos|]. intros ε [Hε Hsmall].
    apply Hx₀. apply ln_increasing in Hsmall; [|assumption].
    rewrite ln_exp in Hsmall. rewrite log_inverse; lra.
Qed.

Lemma errors_within_sample {Z} (wrong : Z -> bool) sample : (errors wrong sample <= length sample)%nat.
Proof. induction sample as [|x sample IH]; simpl; [|destruct (wrong x)]; lia. Qed.

Theorem theorem_2_holds : theorem_2.
Proof.
  intros ts cap τ δ_o setting tail.
  assert (Htail : forall C, C > 2 -> tail C = mean_log_bound cap τ δ_o / ((C - 2) / 3)).
  { intros C HC. unfold tail. field. lra. }
  split.
  - intros Z State D L n K C Hn HC. rewrite <- (mean_const (E := iid D n) (tail C)), Htail by assumption.
    apply iid_le. intros train Hlength.
    apply (balanced_procedure_tail _ _ _ _ _ _ _ _ _
             (fun run => exists it, In it run /\ sqrt (INR n) * output_at L n n train it > C)); auto; [lra|].
    intros run Hrun (it & Hin & Hlarge).
    assert (ln (1 / level it) <= ln (1 / least_level run)).
    { apply log_inverse_falls. split; [now apply least_level_range | now apply least_level_le]. }
    assert (sqrt (INR n) * output_at L n n train it <= 3 * ln (1 / level it) + 2); [|lra].
    apply theorem_2_scaled_gap_holds; [assumption | rewrite <- Hlength; apply errors_within_sample |].
    exact (proj1 (Forall_forall _ _) Hrun it Hin).
  - intros η Hη. destruct (mean_log_tail_vanishes _ _ _ _ η setting Hη) as [x₀ Hx₀].
    exists (Rmax 2 (3 * x₀ + 2)). intros C [H2 HC]%Rmax_Rlt.
    rewrite Htail by assumption. apply Hx₀. lra.
Qed.

(** The paper's weights are positive and fall. *)
Lemma example_weights_setting cap δ_o : 0 < δ_o <= 1 -> capped_setting t cap (t cap) δ_o.
Proof.
  intro Hδ. pose proof (pos_INR cap). unfold t. split; [assumption|]. split; [apply Rdiv_lt_0_compat; nra|].
  intros j Hj%le_INR. pose proof (pos_INR j). unfold Rdiv. rewrite !Rmult_1_l.
  split; [|rewrite <- Rinv_1 at 2]; apply Rinv_le_contravar; nra.
Qed.

Theorem theorem_2_as_printed_holds : theorem_2_as_printed.
Proof.
  intros cap δ_o η Hδ Hη.
  destruct (theorem_2_holds _ _ _ _ (example_weights_setting cap δ_o Hδ)) as [Hbound Hlimit].
  destruct (Hlimit η Hη) as [C₀ HC₀]. exists (Rmax 2 C₀). intros C [H2 HC]%Rmax_Rlt Z State D L n K Hn.
  eapply Rle_lt_trans; [now apply (Hbound Z State D L n K C) | now apply HC₀].
Qed.

(** B = (1 + 2 log 2)(log 240 + 2) − 2, and log 240 < 8 log 2 < 8. *)
Theorem theorem_2_instance_holds : theorem_2_instance.
Proof.
  split; [intro cap; apply example_weights_setting; lra|].
  split; [|unfold next_level, first_level, q, t; simpl; lra].
  unfold mean_log_bound. replace (2 / (t 1 * (1 / 20))) with 240 by (unfold t; simpl; field).
  assert (Hlog : ln 240 < ln (2 ^ 8)) by (apply ln_increasing; lra).
  rewrite ln_pow in Hlog by lra. simpl in Hlog. pose proof log_two_range.
  assert ((1 + 2 * ln 2) * (ln 240 + 2) <= (1 + 2 * ln 2) * 10) by (apply Rmult_le_compat_l; lra). lra.
Qed.
