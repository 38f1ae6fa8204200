(** The PUBs that invert a test: `binomial`, `kl` and `hypergeometric`.

    If the infimum fails, so does some gap that passed the test, and the test then bounds the tail. It is
    monotone because a gap that passes at one level passes at every higher one. *)

Require Export Extension_PUBs Concentration.

Lemma monotone_infimum (test : GapTest) :
  (forall m δ, exists gap, test m δ gap) ->
  (forall m δ, exists low, forall gap, test m δ gap -> low <= gap) ->
  (forall m δ₁ δ₂ gap, 0 < δ₁ <= δ₂ -> test m δ₁ gap -> test m δ₂ gap) ->
  exists G, is_infimum test G /\ is_monotone G.
Proof.
  intros Some Bounded Widens.
  assert (Supremum : forall m δ, {s | is_lub (fun x => test m δ (- x)) s}).
  { intros m δ. apply completeness.
    - destruct (Bounded m δ) as [low Low]. exists (- low). intros x Passes%Low. lra.
    - destruct (Some m δ) as [gap Passes]. exists (- gap). now rewrite Ropp_involutive. }
  set (G m δ := - proj1_sig (Supremum m δ)).
  assert (Infimum : is_infimum test G).
  { intros m δ. unfold G. destruct (Supremum m δ) as (s & Upper & Least). simpl. split.
    - intros gap Passes. rewrite <- (Ropp_involutive gap) in Passes. apply Upper in Passes. lra.
    - intros x Above. apply Classical_Prop.NNPP. intro None.
      enough (s <= - x) by lra. apply Least. intros y Passes.
      apply Rnot_lt_le. intro. apply None. exists (- y). split; [auto|lra]. }
  exists G. split; [auto|]. intros m δ₁ δ₂ Hδ _. apply Rnot_lt_le.
  intros (gap & Passes & Less)%(proj2 (Infimum m δ₁)).
  apply (Widens m δ₁ δ₂), (proj1 (Infimum m δ₂)) in Passes; [lra|auto].
Qed.

Lemma iid_pub_of_test n test G :
  is_infimum test G ->
  (forall m δ gap, (m <= n)%nat -> 0 < δ -> test m δ gap -> accepted n m δ (INR m / INR n + gap)) ->
  is_iid_pub n G.
Proof.
  intros Infimum Sound p δ Hp Hδ. apply binomial_event_level; [auto|lra|].
  intros m Hm (gap & Passes & Less)%(proj2 (Infimum m δ)).
  apply (accepted_tail n m δ (INR m / INR n + gap)); [apply Sound; tauto|lra].
Qed.

(** * `binomial` *)

Theorem pub_binomial_holds : pub_binomial.
Proof.
  intros n _. destruct (monotone_infimum (binomial_test n)) as (G & Infimum & Monotone).
  - intros m δ. exists (1 - INR m / INR n). left. lra.
  - intros m δ. exists (- (INR m / INR n)). intros gap [|[]]; lra.
  - intros m δ₁ δ₂ gap Hδ [|[]]; [left|right]; lra.
  - exists G. split; [|split]; auto. apply (iid_pub_of_test n _ G Infimum).
    intros m δ gap _ _. unfold binomial_test, accepted. now rewrite cdf_is_Pr.
Qed.

(** * `kl` *)

Lemma Bin_generating n p x : 0 <= p <= 1 -> binomial n p (pow x) = (p * x + (1 - p)) ^ n.
Proof.
  intro Hp. induction n; [reflexivity|]. pose proof (Ex_Bin n p Hp).
  cbn [binomial draw certainly with_chance pow]. rewrite mean_mul, IHn. lra.
Qed.

(** Markov's inequality for x to the power of the count. *)
Lemma cdf_by_generating n p m x :
  0 <= p <= 1 -> 0 <= x <= 1 -> x ^ m * cdf n p m <= (p * x + (1 - p)) ^ n.
Proof.
  intros Hp Hx. pose proof (Ex_Bin n p Hp).
  unfold cdf. rewrite <- Bin_generating, <- mean_mul by auto.
  apply mean_le; intro j. assert (Sign : forall i, 0 <= x ^ i) by (intro; now apply pow_le).
  destruct (Nat.leb_spec j m) as [Few|]; simpl; [|specialize (Sign j); lra].
  induction Few as [|i]; [lra|]. specialize (Sign i). simpl. nra.
Qed.

Lemma pow_as_exp x n : 0 < x -> x ^ n = exp (INR n * ln x).
Proof. intro H. now rewrite <- Rpower_pow. Qed.

(** Chernoff's bound: the best x is the odds of m/n over the odds of p. *)
Theorem chernoff_tail n m p :
  (0 < n)%nat -> INR m / INR n <= p < 1 -> cdf n p m <= exp (- (INR n * kl (INR m / INR n) p)).
Proof.
  intros Hn%lt_0_INR Hp. unfold kl. destruct (Nat.eq_dec m 0) as [->|Hm].
  - replace (INR 0 / INR n) with 0 in * by (simpl; lra).
    pose proof (cdf_by_generating n p 0 0 ltac:(lra) ltac:(lra)) as Markov.
    replace (p * 0 + (1 - p)) with (1 - p) in Markov by lra.
    rewrite pow_O, Rmult_1_l, pow_as_exp in Markov by lra.
    replace ((1 - 0) / (1 - p)) with (/ (1 - p)) by lra. rewrite ln_Rinv by lra.
    apply (Rle_trans _ _ _ Markov), exp_le. lra.
  - set (r := INR m / INR n) in *.
    assert (0 < r) by (apply Rdiv_lt_0_compat; [apply lt_0_INR; lia|auto]).
    set (u := r / p). set (v := (1 - r) / (1 - p)).
    assert (0 < u) by (apply Rdiv_lt_0_compat; lra).
    assert (0 < v) by (apply Rdiv_lt_0_compat; lra).
    assert (0 < / v) by now apply Rinv_0_lt_compat.
    assert (Odds : u * / v * (p * (1 - r)) = r * (1 - p)) by (unfold u, v; field; lra).
    assert (Hx : 0 < u * / v <= 1).
    { split; [nra|]. apply Rmult_le_reg_r with (p * (1 - r)); nra. }
    pose proof (cdf_by_generating n p m (u * / v) ltac:(lra) ltac:(lra)) as Markov.
    replace (p * (u * / v) + (1 - p)) with (/ v) in Markov by (unfold u, v; field; lra).
    rewrite !pow_as_exp, ln_mult, ln_Rinv in Markov by lra.
    apply Rmult_le_reg_l with (exp (INR m * (ln u + - ln v))); [apply exp_pos|].
    apply (Rle_trans _ _ _ Markov). rewrite <- exp_plus. apply exp_le.
    right. unfold r. field. lra.
Qed.

Theorem pub_kl_holds : pub_kl.
Proof.
  intros n Hn. destruct (monotone_infimum (kl_test n)) as (G & Infimum & Monotone).
  - intros m δ. exists (1 - INR m / INR n). left. lra.
  - intros m δ. exists (Rmin 0 (1 - INR m / INR n)).
    pose proof (Rmin_l 0 (1 - INR m / INR n)). pose proof (Rmin_r 0 (1 - INR m / INR n)).
    intros gap [|[]]; lra.
  - intros m δ₁ δ₂ gap Hδ%log_inverse_falls [|[]]; [left|right]; lra.
  - exists G. split; [|split]; auto. apply (iid_pub_of_test n _ G Infimum).
    intros m δ gap _ Hδ [|[Sign Far]]; [now left|].
    destruct (Rle_lt_dec 1 (INR m / INR n + gap)); [now left|right].
    assert (0 <= INR m / INR n) by (apply Rle_mult_inv_pos; auto using pos_INR, lt_0_INR).
    split; [lra|]. rewrite <- (exp_of_minus_log δ Hδ).
    eapply Rle_trans; [apply chernoff_tail; [auto|lra]|apply exp_le; lra].
Qed.

(** * `hypergeometric` *)

Lemma choose_is_ch a : forall j, choose a j = ch a (Z.of_nat j).
Proof.
  induction a; intros [|j]; try reflexivity; [now rewrite ch_zero|].
  cbn [choose ch]. rewrite !IHa. do 2 f_equal. lia.
Qed.

Lemma hypergeometric_tail_is_hcdf N K n m : (m <= n)%nat -> hypergeometric_tail N K n m = hcdf N K n m.
Proof.
  intro Hm. unfold hypergeometric_tail, hcdf. f_equal; [|apply choose_is_ch].
  apply Rle_antisym; apply sumn_le; intros i Hi; rewrite !choose_is_ch, Nat2Z.inj_sub by lia; lra.
Qed.

(** The test rules out one count. The larger ones follow, as the tail falls with K. *)
Theorem pub_hypergeometric_holds : pub_hypergeometric.
Proof.
  intros n n' _ Hn'%lt_0_INR.
  destruct (monotone_infimum (hypergeometric_test n n')) as (G & Infimum & Monotone).
  - intros m δ. exists (INR n' / INR n' - INR m / INR n), n'. split; [lra|now left].
  - intros m δ. exists (- (INR m / INR n)). intros gap (k & Allows & _).
    pose proof (divide_le 0 (INR k) _ Hn' (pos_INR k)). lra.
  - intros m δ₁ δ₂ gap Hδ (k & Allows & [|]); exists k; split; auto. right. lra.
  - exists G. split; [|split]; auto. apply wor_pub_of_tails.
    intros m k δ Hm Hk _ (gap & (allowed & Allows & Next) & Less)%(proj2 (Infimum m δ)).
    destruct (le_lt_dec k allowed) as [Within%le_INR%(divide_le _ _ _ Hn')|]; [lra|].
    destruct Next as [|Tail]; [lia|]. rewrite hypergeometric_tail_is_hcdf in Tail by auto.
    eapply Rle_trans; [apply hcdf_falls_with_K|exact Tail]; lia.
Qed.

Theorem gap_tests_instance_holds : gap_tests_instance.
Proof.
  split; [right|split; [right|exists 1%nat]]; replace (INR 0 / INR 2) with 0 by (simpl; lra).
  - rewrite cdf_is_Pr. unfold cdf. simpl. lra.
  - unfold kl. replace ((1 - 0) / (1 - (0 + 1 / 2))) with 2 by field.
    replace (1 / (1 / 4)) with (2 * 2) by field. rewrite ln_mult; simpl; lra.
  - split; [|right; unfold hypergeometric_tail]; simpl; lra.
Qed.
