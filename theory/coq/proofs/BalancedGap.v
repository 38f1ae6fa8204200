(** G_WOR when n′ = n. With c = √(2 log(1/δ)) it is (c² + c·√(c² + 8m))/(2n), and the bounds of §7.2 on l̄/m
    and on √n·G each follow from one inequality between squares. *)

Require Import Calculus Expectation S7_Theorem2.

Lemma log_inverse x : 0 < x -> ln (1 / x) = - ln x.
Proof. intro Hx. unfold Rdiv. rewrite Rmult_1_l. now apply ln_Rinv. Qed.

Lemma count_at_least_one n : (1 <= n)%nat -> 1 <= INR n.
Proof. apply (le_INR 1). Qed.

Lemma balanced_gap n m δ : (1 <= n)%nat -> 0 < δ <= 1 ->
  let c := sqrt (2 * ln (1 / δ)) in
  G_WOR n n m δ = (c ^ 2 + c * sqrt (c ^ 2 + 8 * INR m)) / (2 * INR n).
Proof.
  intros Hn%count_at_least_one HL%log_inverse_nonnegative c. unfold G_WOR.
  assert (Hc : (INR n + INR n) / INR n * sqrt (ln (1 / δ) / 2) = c).
  { unfold c. replace (2 * ln (1 / δ)) with (2 * 2 * (ln (1 / δ) / 2)) by field.
    rewrite sqrt_mult, sqrt_square by lra. field. lra. }
  cbv zeta. rewrite Hc.
  now replace (4 * (INR n + INR n) * (INR m / INR n)) with (8 * INR m) by (field; lra).
Qed.

Theorem theorem_2_alternatives_holds : theorem_2_alternatives.
Proof.
  intros n m δ Hn Hδ c. unfold l_bar.
  rewrite balanced_gap by assumption. fold c.
  apply count_at_least_one in Hn. field. lra.
Qed.

(** A geometric mean is at most the arithmetic mean. *)
Lemma root_product_le c x : 0 <= x -> c * sqrt (c ^ 2 + 8 * x) <= c ^ 2 + 4 * x.
Proof.
  intro Hx. pose proof (pow2_ge_0 c).
  pose proof (sqrt_sqrt (c ^ 2 + 8 * x) ltac:(lra)).
  pose proof (pow2_ge_0 (c - sqrt (c ^ 2 + 8 * x))). lra.
Qed.

Lemma balanced_alternatives_range n m δ : (1 <= n)%nat -> 0 < δ <= 1 ->
  INR m <= l_bar n n m (G_WOR n n m δ) <= 2 * ln (1 / δ) + 4 * INR m.
Proof.
  intros Hn Hδ. rewrite (theorem_2_alternatives_holds n m δ Hn Hδ).
  pose proof (log_inverse_nonnegative δ Hδ). pose proof (pos_INR m) as Hm.
  set (c := sqrt (2 * ln (1 / δ))).
  assert (c ^ 2 = 2 * ln (1 / δ)) by (apply pow2_sqrt; lra).
  assert (0 <= c * sqrt (c ^ 2 + 8 * INR m)) by (apply Rmult_le_pos; apply sqrt_pos).
  pose proof (root_product_le c _ Hm). lra.
Qed.

Theorem theorem_2_mean_rank_holds : theorem_2_mean_rank.
Proof.
  intros n m δ Hn Hm%count_at_least_one Hδ.
  pose proof (balanced_alternatives_range n m δ Hn Hδ). pose proof (log_inverse_nonnegative δ Hδ).
  apply Rmult_le_reg_r with (INR m); [lra|].
  unfold Rdiv at 1. rewrite Rmult_assoc, Rinv_l by lra. nra.
Qed.

(** √n·G in terms of s = 1/√n and the training error rate. *)
Lemma scaled_output_eq n m δ : (1 <= n)%nat -> 0 < δ <= 1 ->
  let c := sqrt (2 * ln (1 / δ)) in
  let s := sqrt (/ INR n) in
  scaled_output n m δ = (c ^ 2 / 2 + 1) * s + c / 2 * sqrt (c ^ 2 * / INR n + 8 * (INR m / INR n)).
Proof.
  intros Hn Hδ c s. unfold scaled_output, output.
  rewrite balanced_gap by assumption. fold c. apply count_at_least_one in Hn.
  replace (c ^ 2 * / INR n + 8 * (INR m / INR n)) with ((c ^ 2 + 8 * INR m) * / INR n) by (field; lra).
  rewrite sqrt_mult_alt by (pose proof (pow2_ge_0 c); pose proof (pos_INR m); lra).
  unfold s. rewrite sqrt_inv.
  assert (0 < sqrt (INR n)) by (apply sqrt_lt_R0; lra).
  rewrite <- (sqrt_sqrt (INR n)) at 2 3 by lra. field. lra.
Qed.

(** The left side is largest at n = m = 1, and there c·√(c² + 8) ≤ 2c² + 2. *)
Theorem theorem_2_scaled_gap_holds : theorem_2_scaled_gap.
Proof.
  intros n m δ Hn Hm%le_INR Hδ. rewrite scaled_output_eq by assumption.
  apply count_at_least_one in Hn. pose proof (log_inverse_nonnegative δ Hδ).
  set (c := sqrt (2 * ln (1 / δ))).
  assert (Hc : c ^ 2 = 2 * ln (1 / δ)) by (apply pow2_sqrt; lra).
  assert (Hinv : 0 < / INR n) by (apply Rinv_0_lt_compat; lra).
  assert (Hone : INR n * / INR n = 1) by (field; lra).
  assert (/ INR n <= 1) by nra.
  assert (INR m / INR n <= 1) by (unfold Rdiv; nra).
  assert (Hs : sqrt (/ INR n) <= 1) by (rewrite <- sqrt_1; now apply sqrt_le_1_alt).
  assert (c * sqrt (c ^ 2 * / INR n + 8 * (INR m / INR n)) <= c * sqrt (c ^ 2 + 8)).
  { apply Rmult_le_compat_l; [apply sqrt_pos|]. apply sqrt_le_1_alt. rewrite Hc. nra. }
  assert (c * sqrt (c ^ 2 + 8) <= 2 * c ^ 2 + 2).
  { apply Rsqr_incr_0_var; [|lra]. rewrite Rsqr_mult, Rsqr_sqrt by lra. unfold Rsqr.
    pose proof (pow2_ge_0 (c ^ 2)). lra. }
  apply (Rmult_le_compat_l (c ^ 2 / 2 + 1)) in Hs; lra.
Qed.

Theorem theorem_2_reduction_holds : theorem_2_reduction.
Proof.
  intros n m δ C Hn Hm Hδ Hlarge.
  pose proof (theorem_2_scaled_gap_holds n m δ Hn Hm Hδ) as Hgap. rewrite log_inverse in Hgap by lra.
  rewrite <- (exp_ln δ) by lra. apply exp_increasing. lra.
Qed.

(** * The limit at a fixed level *)

Lemma converges_after_first u v x : (forall n, (1 <= n)%nat -> u n = v n) -> Un_cv v x -> Un_cv u x.
Proof.
  intros Heq Hv ε Hε. destruct (Hv ε Hε) as [N HN].
  exists (S N). intros n Hn. rewrite Heq by lia. apply HN. lia.
Qed.

Lemma constant_converges x : Un_cv (fun _ => x) x.
Proof. intros ε Hε. exists O. intros. now rewrite R_dist_eq. Qed.

Lemma inverse_count_converges : Un_cv (fun n => / INR n) 0.
Proof.
  apply cv_infty_cv_0. intro M. destruct (archimed M) as [HM _].
  exists (Z.to_nat (up M)). intros n Hn.
  apply Rlt_le_trans with (1 := HM). rewrite INR_IZR_INZ. apply IZR_le. lia.
Qed.

Lemma root_converges u x : 0 <= x -> Un_cv u x -> Un_cv (fun n => sqrt (u n)) (sqrt x).
Proof. intro Hx. now apply continuity_seq, continuity_pt_sqrt. Qed.

Theorem theorem_2_limit_holds : theorem_2_limit.
Proof.
  intros m p δ Hδ Hp Hrate. pose proof (log_inverse_nonnegative δ Hδ).
  eapply converges_after_first; [intros n Hn; now apply scaled_output_eq|].
  set (c := sqrt (2 * ln (1 / δ))).
  replace (2 * sqrt (p * ln (1 / δ))) with ((c ^ 2 / 2 + 1) * sqrt 0 + c / 2 * sqrt (c ^ 2 * 0 + 8 * p)).
  - apply CV_plus; (apply CV_mult; [apply constant_converges|]); apply root_converges; try lra.
    + apply inverse_count_converges.
    + apply CV_plus; (apply CV_mult; [apply constant_converges|]); auto using inverse_count_converges.
  - assert (c * sqrt (8 * p) = 4 * sqrt (p * ln (1 / δ))).
    { unfold c. rewrite <- (sqrt_square 4), <- !sqrt_mult_alt by lra. f_equal. ring. }
    rewrite sqrt_0, !Rmult_0_r, !Rplus_0_l. lra.
Qed.

Theorem theorem_2_limit_instance_holds : theorem_2_limit_instance.
Proof.
  apply converges_after_first with (fun _ => 1); [|apply constant_converges].
  intros n Hn%count_at_least_one. field. lra.
Qed.
