(** Each of the checker's tests of a PUB is sound. A tail is its last term times a series of ratios. *)

From Coq Require Import QArith Qreals.
Require Export CheckerArithmetic.
Require Import Binomial Median.
Open Scope R_scope.

Section Series.
  Context (f : nat -> R) (ratio : Z -> Q) (terms_nonnegative : forall i, 0 <= f i).

  Lemma tail_series_sound m : (forall i, (i < m)%nat -> f i = f (S i) * Q2R (ratio (Z.of_nat (S i)))) ->
    sum_below (S m) f * IZR (Zpos series_unit) <= f m * IZR (tail_series ratio m (Z.of_nat m)).
  Proof.
    induction m as [|m IH]; intro ratios; [cbn [sum_below tail_series]; lra|].
    specialize (IH ltac:(auto)). rewrite (ratios m) in IH by lia.
    change (sum_below (S (S m)) f) with (sum_below (S m) f + f (S m)). cbn [tail_series].
    replace (Z.of_nat (S m) - 1)%Z with (Z.of_nat m) by lia.
    set (series := tail_series _ _ _) in *. set (r := ratio _) in *.
    assert (Q2R r * IZR series <= IZR (Qnum r * series / QDen r + 1)).
    { assert (0 < IZR (QDen r)) by now apply IZR_lt.
      apply Rmult_le_reg_r with (IZR (QDen r)); [easy|].
      eapply Rle_trans; [|now apply quotient_rounded_up].
      rewrite mult_IZR. unfold Q2R. right; field; lra. }
    rewrite plus_IZR. pose proof (terms_nonnegative (S m)). nra.
  Qed.

  Lemma above_tail last m : bounds_above last (f m) ->
    (forall i, (i < m)%nat -> f i = f (S i) * Q2R (ratio (Z.of_nat (S i)))) ->
    bounds_above (up_tail last ratio m) (sum_below (S m) f).
  Proof.
    intros H ratios%tail_series_sound. eapply above_smaller; [apply above_scale, H|].
    split; [now apply sumn_pos|]. unfold Q2R; cbn [Qnum Qden].
    assert (0 < IZR (Zpos series_unit)) by now apply IZR_lt.
    apply Rmult_le_reg_r with (IZR (Zpos series_unit)); [easy|].
    rewrite !Rmult_assoc, Rinv_l; lra.
  Qed.
End Series.

Lemma C_first a : C a 0 = 1.
Proof. unfold C. rewrite Nat.sub_0_r. simpl. field. apply INR_fact_neq_0. Qed.

(** * `binomial` *)

Lemma pmf_ratio_at n p i :
  (INR i + 1) * (1 - p) * pmf n p (Z.of_nat (S i)) = (INR n - INR i) * p * pmf n p (Z.of_nat i).
Proof.
  pose proof (pmf_ratio n p (Z.of_nat (S i))) as H.
  replace (Z.of_nat (S i) - 1)%Z with (Z.of_nat i) in H by lia.
  rewrite <- INR_IZR_INZ, S_INR in H. lra.
Qed.

Lemma pmf_closed_form n p m :
  0 < p < 1 -> (m <= n)%nat -> pmf n p (Z.of_nat m) = C n m * (p ^ m * (1 - p) ^ (n - m)).
Proof.
  intro Hp. induction m as [|m IH]; intro Hm.
  - rewrite C_first, Nat.sub_0_r. clear Hm. induction n as [|n IH]; [unfold pmf; simpl; lra|].
    rewrite pmf_S, IH. unfold pmf. rewrite (Bin_ext n p _ (fun _ => 0)) by now intros [|].
    rewrite (@mean_const _ _ (Ex_Bin n p ltac:(lra))). simpl; lra.
  - pose proof (pos_INR m). apply Rmult_eq_reg_l with ((INR m + 1) * (1 - p)); [|nra].
    rewrite pmf_ratio_at, IH, pascal_step3, minus_INR, S_INR by lia.
    replace (n - m)%nat with (S (n - S m)) by lia. simpl. field; lra.
Qed.

Lemma lower_tail_as_sum n p m : 0 <= p <= 1 ->
  Pr (binomial n p) (fun k => (k <= m)%nat) = sum_below (S m) (fun i => pmf n p (Z.of_nat i)).
Proof.
  intros law%(Ex_Bin n). unfold Pr, pmf. rewrite <- mean_sum_below. apply mean_ext; intro k.
  rewrite (indicator_reflect _ _ (Nat.leb_spec0 k m)).
  change (k <=? m) with (k <? S m). induction (S m) as [|i IH]; [easy|]. cbn [sum_below]. rewrite <- IH.
  destruct (Nat.ltb_spec k (S i)), (Nat.ltb_spec k i), (Z.eqb_spec (Z.of_nat k) (Z.of_nat i));
    simpl; lra || lia.
Qed.

Lemma above_binomial_tail size n m p : 0 < Q2R p < 1 -> (m <= n <= size)%nat ->
  bounds_above (up_binomial_tail (factorials_to size) n m p) (Pr (binomial n (Q2R p)) (fun k => (k <= m)%nat)).
Proof.
  intros Hp Hm. rewrite lower_tail_as_sum by lra. apply above_tail.
  - intro i. apply (mean_at_least (HE := Ex_Bin n (Q2R p) ltac:(lra))). intro; apply ind01.
  - rewrite pmf_closed_form by (easy || lia). apply above_times; [now apply above_choose|].
    apply above_times; [apply above_power|]. eapply above_equal; [apply above_power|now to_reals].
  - intros i Hi. assert (INR i < INR n) by (apply lt_INR; lia).
    apply Rmult_eq_reg_l with ((INR n - INR i) * Q2R p); [|nra].
    rewrite <- pmf_ratio_at. to_reals. rewrite <- INR_IZR_INZ, S_INR. field; lra.
Qed.

Lemma check_binomial_sound size n m L b δ : (n <= size)%nat ->
  check_binomial (factorials_to size) n m L b = true -> exp (- Q2R L) <= δ ->
  binomial_test n m δ (Q2R b - INR m / INR n).
Proof.
  unfold check_binomial, binomial_test. intros Hn test Hδ. rewrite Rplus_minus.
  destruct (Qle_bool 1 b) eqn:high; read_test high; [now left|right].
  destruct (_ && _) eqn:range in test; [|easy]. apply andb_prop in range as [low Hm].
  read_test low. read_test Hm.
  eapply times_exp_sound in test; [|now apply above_binomial_tail]. lra.
Qed.

(** * `hypergeometric` *)

Lemma choose_first a : choose a 0 = 1.
Proof. now destruct a. Qed.

Lemma choose_next a : forall i, (INR i + 1) * choose a (S i) = (INR a - INR i) * choose a i.
Proof.
  induction a as [|a IH]; intros [|i]; cbn [choose]; rewrite ?S_INR; try (simpl; lra).
  - specialize (IH O). rewrite choose_first in *. simpl in *. lra.
  - pose proof (IH i). specialize (IH (S i)). rewrite S_INR in IH. lra.
Qed.

Lemma choose_closed_form a j : (j <= a)%nat -> choose a j = C a j.
Proof.
  induction j as [|j IH]; intro H; [now rewrite C_first, choose_first|].
  pose proof (pos_INR j). apply Rmult_eq_reg_l with (INR j + 1); [|lra].
  rewrite choose_next, IH, pascal_step3, minus_INR, S_INR by lia. field; lra.
Qed.

Lemma choose_at_least_zero a : forall j, 0 <= choose a j.
Proof. induction a; intros [|j]; cbn [choose]; try lra. now apply Rplus_le_le_0_compat. Qed.

Lemma above_hypergeometric_tail N K n m : (m <= K <= N)%nat -> (m <= n <= N)%nat -> (n - m <= N - K)%nat ->
  bounds_above (up_hypergeometric_tail (factorials_to N) N K n m) (hypergeometric_tail N K n m).
Proof.
  intros HK Hn Hm. unfold hypergeometric_tail, Rdiv. rewrite Rmult_comm, <- sumn_mul.
  assert (ways : 0 < choose N n).
  { rewrite choose_closed_form by lia.
    apply Rdiv_lt_0_compat; auto using Rmult_lt_0_compat, INR_fact_lt_0. }
  apply above_tail.
  - intro i. apply Rmult_le_pos; [now apply Rlt_le, Rinv_0_lt_compat|].
    apply Rmult_le_pos; apply choose_at_least_zero.
  - rewrite Rmult_comm, !choose_closed_form by lia.
    apply above_times; [apply above_times; apply above_choose|apply above_over_choose]; lia.
  - intros i Hi. assert (INR i < INR K /\ INR i < INR n) as [] by (split; apply lt_INR; lia).
    pose proof (choose_next K i) as marked. pose proof (choose_next (N - K) (n - S i)) as unmarked.
    replace (S (n - S i)) with (n - i)%nat in unmarked by lia.
    rewrite (minus_INR n), S_INR in unmarked by lia.
    cbv zeta. to_reals. rewrite <- INR_IZR_INZ, S_INR.
    apply Rmult_eq_reg_l with (choose N n * ((INR K - INR i) * (INR n - INR i)));
      [|apply Rgt_not_eq; repeat apply Rmult_lt_0_compat; lra].
    pose proof (f_equal2 Rmult (eq_sym marked) unmarked) as both.
    etransitivity; [|etransitivity; [exact both|]]; field; lra.
Qed.

Lemma check_hypergeometric_sound n n' m L b δ : (0 < n')%nat ->
  check_hypergeometric (factorials_to (n + n')) n n' m L b = true -> exp (- Q2R L) <= δ ->
  hypergeometric_test n n' m δ (Q2R b - INR m / INR n).
Proof.
  unfold check_hypergeometric. intros Hn'%lt_0_INR test Hδ.
  destruct (Qle_bool 1 b) eqn:high.
  { read_test high. exists n'. split; [|now left]. replace (INR n' / INR n') with 1 by (field; lra). lra. }
  set (k := Z.to_nat _) in test. destruct (_ && _) eqn:range in test; [|easy].
  apply andb_prop in range as [[allowed Hk]%andb_prop Hm]. read_test allowed. read_test Hk. read_test Hm.
  exists k. split; [lra|right].
  eapply times_exp_sound in test; [|apply above_hypergeometric_tail; lia]. lra.
Qed.

(** * `gat-wor`: the c at the level δ has c² ≤ c2, and so c·√(c² + 4N·mean) ≤ room *)

Lemma check_wor_sound n n' m L b δ : (0 < n)%nat -> (0 < n')%nat ->
  check_wor n n' m L b = true -> exp (- Q2R L) <= δ -> wor_test n n' m δ (Q2R b - INR m / INR n).
Proof.
  unfold check_wor, wor_test, G_WOR.
  intros Hn%lt_0_INR Hn'%lt_0_INR [[HL Hroom]%andb_prop squares]%andb_prop Hδ.
  read_test HL. read_test Hroom. read_test squares. cbv zeta.
  assert (0 <= INR m / INR n) by (apply Rle_mult_inv_pos; [apply pos_INR|easy]).
  set (mean := INR m / INR n) in *. set (ratio := (INR n + INR n') / INR n) in *.
  set (spread := 4 * _ * mean) in *. assert (0 <= spread) by (unfold spread; nra).
  set (c2 := ratio * ratio * _) in *. set (room := _ - c2) in *. set (c := ratio * _).
  assert (log : ln (1 / δ) <= Q2R L).
  { pose proof (exp_pos (- Q2R L)). unfold Rdiv. rewrite Rmult_1_l, ln_Rinv by lra.
    apply Rnot_lt_le; intro low. pose proof (exp_increasing (ln δ) (- Q2R L)) as rises.
    rewrite exp_ln in rises; lra. }
  assert (small : 0 <= c ^ 2 <= c2).
  { split; [apply pow2_ge_0|]. unfold c, c2. rewrite Rpow_mult_distr, <- (pow2_sqrt (Q2R L / 2)) by lra.
    replace (ratio * ratio) with (ratio ^ 2) by ring. apply Rmult_le_compat_l; [apply pow2_ge_0|].
    apply pow_incr. split; [apply sqrt_pos|apply sqrt_le_1_alt; lra]. }
  assert (root : c * sqrt (c ^ 2 + spread) <= room).
  { apply Rsqr_incr_0_var; [|easy]. rewrite Rsqr_mult, Rsqr_sqrt, Rsqr_pow2 by lra.
    eapply Rle_trans; [|exact squares]. apply Rmult_le_compat; lra. }
  apply Rmult_le_reg_r with (2 * INR n'); [lra|]. unfold Rdiv, room in *.
  rewrite (Rmult_assoc _ (/ _)), Rinv_l; lra.
Qed.
