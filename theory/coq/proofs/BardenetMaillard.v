(** The `bardenet-maillard` PUB. Its level follows from [bernstein_tail], as ρ ≥ n′/N and κ ≥ 4/3. *)

Require Export InvertedPubs Bernstein.

Lemma rho_at_least n n' : 0 < n -> 0 < n' -> n' / (n + n') <= Rmin (n' + 1) (n' + n' / n) / (n + n').
Proof.
  intros Hn Hn'. pose proof (Rdiv_lt_0_compat n' n Hn' Hn).
  apply divide_le, Rmin_glb; lra.
Qed.

Lemma disallowed_tail n n' K m δ :
  (0 < n)%nat -> (0 < n')%nat -> (K <= n + n')%nat -> 0 < δ <= 1 ->
  ~ bernstein_allows n n' m δ (INR K / INR (n + n')) -> hcdf (n + n') K n m <= δ.
Proof.
  intros Hn Hn' HK Hδ Fails%Rnot_le_lt.
  pose proof (lt_0_INR n Hn) as Train. pose proof (lt_0_INR n' Hn') as Test.
  pose proof (log_inverse_nonnegative δ Hδ). pose proof ln_lt_2.
  pose proof (rho_at_least _ _ Train Test) as Hρ.
  assert (0 < INR n' / (INR n + INR n')) by (apply Rdiv_lt_0_compat; lra).
  set (ρ := Rmin (INR n' + 1) _ / _) in *. set (Λ := ln (1 / δ) + ln 2) in *. set (μ := INR K / _) in *.
  assert (0 < Λ) by (unfold Λ; lra).
  assert (Variance : 0 <= μ * (1 - μ)).
  { assert (μ * INR (n + n') = INR K) by (unfold μ; field; apply not_0_INR; lia).
    apply le_INR in HK. rewrite plus_INR in *. pose proof (pos_INR K). apply Rmult_le_pos; nra. }
  assert (0 <= 2 * ρ * Λ / INR n) by (apply Rle_mult_inv_pos; nra).
  rewrite <- sqrt_mult in Fails by auto. set (w := sqrt (_ * (μ * _))) in *.
  assert (Square : w * w = 2 * ρ * Λ / INR n * (μ * (1 - μ))) by now apply sqrt_sqrt, Rmult_le_pos.
  rewrite <- (exp_of_minus_log δ) by lra.
  apply (bernstein_tail (n + n') K n) with (y := INR n * w); try lia; auto; fold μ Λ.
  - apply Rmult_le_pos; [lra|apply sqrt_pos].
  - replace (INR n * w * (INR n * w)) with (INR n * INR n * (w * w)) by lra.
    rewrite Square, plus_INR. replace (INR n + INR n' - INR n) with (INR n') by lra.
    replace (INR n * INR n * _) with (2 * (INR n * (μ * (1 - μ)) * ρ) * Λ) by (field; lra).
    apply Rmult_le_compat_r, Rmult_le_compat_l, Rmult_le_compat_l; try lra. apply Rmult_le_pos; lra.
  - set (extra := sqrt _) in Fails. assert (0 <= extra * Λ) by (apply Rmult_le_pos; [apply sqrt_pos|lra]).
    apply (Rmult_lt_compat_l (INR n)) in Fails; auto.
    replace (INR n * (_ + w)) with (INR m + (4 / 3 + extra) * Λ + INR n * w) in Fails by (field; lra). lra.
Qed.

Lemma allowed_at_lower_level n n' m δ₁ δ₂ μ :
  (0 < n)%nat -> (0 < n')%nat -> 0 < δ₁ <= δ₂ ->
  bernstein_allows n n' m δ₂ μ -> bernstein_allows n n' m δ₁ μ.
Proof.
  intros Hn%lt_0_INR Hn'%lt_0_INR Rises%log_inverse_falls Allowed.
  pose proof (rho_at_least _ _ Hn Hn').
  assert (0 < INR n' / (INR n + INR n')) by (apply Rdiv_lt_0_compat; lra).
  apply (Rle_trans _ _ _ Allowed), Rplus_le_compat.
  - apply Rplus_le_compat_l, divide_le, Rmult_le_compat_l; try lra.
    apply Rplus_le_le_0_compat; [lra|apply sqrt_pos].
  - apply Rmult_le_compat_r; [apply sqrt_pos|].
    apply sqrt_le_1_alt, divide_le, Rmult_le_compat_l; lra.
Qed.

Theorem pub_bardenet_maillard_holds : pub_bardenet_maillard.
Proof.
  intros n n' Hn Hn'. pose proof (lt_0_INR n Hn). pose proof (lt_0_INR n' Hn'). split.
  { intros Z z e δ Size Hδ. apply (split_event_level e z n n'); [auto|lra|].
    intros tr gh _ _ _. unfold error_rate. pose proof (cnt_len e z). rewrite Size in *.
    now apply disallowed_tail. }
  destruct (monotone_infimum (bardenet_maillard_test n n')) as (G & Infimum & Monotone).
  - intros m δ. exists ((INR n + INR n') / INR n').
    assert (0 <= (INR n + INR n') / INR n') by (apply Rle_mult_inv_pos; lra).
    assert (0 <= INR m / INR n) by (apply Rle_mult_inv_pos; auto using pos_INR).
    split; [auto|]. intros μ Hμ _. nra.
  - intros m δ. exists 0. now intros gap [].
  - intros m δ₁ δ₂ gap Hδ [Sign Covers]. split; eauto using allowed_at_lower_level.
  - exists G. split; [|split]; auto. apply wor_pub_of_tails.
    intros m k δ Hm Hk Hδ (gap & [_ Covers] & Less)%(proj2 (Infimum m δ)).
    apply disallowed_tail; auto; [lia|]. intros Covered%Covers.
    + apply (Rlt_not_le _ _ Less). eapply Rle_trans; [|exact Covered].
      right. rewrite !plus_INR. field. lra.
    + assert (Whole : 0 < INR (n + n')) by (apply lt_0_INR; lia).
      split; [apply Rle_mult_inv_pos; auto using pos_INR|].
      rewrite <- (Rinv_r (INR (n + n'))) by lra. apply divide_le, le_INR; [auto|lia].
Qed.

(** Write μ = x + d. For d > 0 the inequality is d² ≤ a²μ(1 − μ), whose roots lie on either side of 0. *)
Theorem bardenet_maillard_root_holds : bardenet_maillard_root.
Proof.
  intros a x μ Ha Hx Hμ.
  set (σ := sqrt (μ * _)). assert (0 <= σ) by apply sqrt_pos.
  assert (Hσ : σ * σ = μ * (1 - μ)) by (apply sqrt_sqrt; nra).
  set (w := sqrt _). assert (0 <= w) by apply sqrt_pos.
  assert (0 <= x * (1 - x)) by nra. assert (0 < a * a) by nra.
  assert (Hw : w * w = a ^ 2 + 4 * x * (1 - x)) by (apply sqrt_sqrt; lra).
  assert (Wide : a * (1 - 2 * x) <= w /\ - (a * (1 - 2 * x)) <= w).
  { split; apply Rsqr_incr_0_var; auto; unfold Rsqr; rewrite Hw; nra. }
  set (high := a * _ / _ / 2). set (low := a * (w - a * (1 - 2 * x)) / (1 + a ^ 2) / 2).
  assert (0 <= high) by (repeat apply Rle_mult_inv_pos; nra).
  assert (0 <= low) by (repeat apply Rle_mult_inv_pos; nra).
  assert (0 <= a * σ) by nra.
  destruct (Rle_lt_dec μ x); [lra|].
  assert (Factors : (μ - x - a * σ) * (μ - x + a * σ) = (μ - x - high) * ((1 + a ^ 2) * (μ - x + low))).
  { unfold high, low. replace (a ^ 2) with (a * a) in * by lra. field [Hσ Hw]. lra. }
  assert (Positive : 0 < (1 + a ^ 2) * (μ - x + low)) by (apply Rmult_lt_0_compat; lra).
  split; intro Allowed; apply Rnot_lt_le; intro Beyond.
  - pose proof (Rmult_lt_0_compat (μ - x - high) _ ltac:(lra) Positive).
    pose proof (Rmult_le_pos (x + a * σ - μ) (μ - x + a * σ) ltac:(lra) ltac:(lra)). lra.
  - pose proof (Rmult_le_pos (x + high - μ) _ ltac:(lra) (Rlt_le _ _ Positive)).
    pose proof (Rmult_lt_0_compat (μ - x - a * σ) (μ - x + a * σ) ltac:(lra) ltac:(lra)). lra.
Qed.
