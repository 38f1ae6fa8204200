(** A Bernstein inequality for the hypergeometric lower tail, from the ratios of its terms.

    Cross the N points by marked or not, and drawn or not. The four cells have the means A (marked and
    drawn), B, C and D, with A·D = B·C = N·V, where V is just under the variance. A count t short of A
    has the cells A − t, B + t, C + t and D − t. The tail at t = s + 1 is at most V/(V + s) times the tail at
    s, as for a Poisson law, and these factors multiply up to exp(−s²/(2V + s)). *)

Require Export Concentration.

Section Table.
  Context (N K n : nat) (HN : (0 < N)%nat) (HK : (K <= N)%nat) (Hn : (n <= N)%nat).

  Let μ := INR K / INR N.
  Let A := INR n * μ.
  Let B := (INR N - INR n) * μ.
  Let C := INR n * (1 - μ).
  Let D := (INR N - INR n) * (1 - μ).
  Let V := INR n * (μ * (1 - μ)) * ((INR N - INR n) / INR N).
  Let term (i : nat) := ch K (Z.of_nat i) * ch (N - K) (Z.of_nat n - Z.of_nat i).
  Let tail := hcdf N K n.

  Lemma cell_signs : 0 <= A /\ 0 <= B /\ 0 <= C /\ 0 <= D.
  Proof.
    pose proof (lt_0_INR N HN). pose proof (le_INR K N HK). pose proof (le_INR n N Hn).
    pose proof (pos_INR K). pose proof (pos_INR n).
    assert (μ * INR N = INR K) by (unfold μ; field; lra).
    assert (0 <= μ <= 1) by nra.
    repeat split; apply Rmult_le_pos; lra.
  Qed.

  Lemma cell_sums : INR K = A + B /\ INR n = A + C /\ INR N = A + B + C + D.
  Proof. pose proof (lt_0_INR N HN). unfold A, B, C, D, μ. repeat split; field; lra. Qed.

  Lemma cell_products : A * D = INR N * V /\ B * C = INR N * V.
  Proof. pose proof (lt_0_INR N HN). unfold A, B, C, D, V. split; field; lra. Qed.

  Lemma term_nonnegative i : 0 <= term i.
  Proof. apply Rmult_le_pos; apply ch_nonnegative. Qed.

  Lemma term_ratio i t :
    t = A - INR i -> (B + t) * (C + t) * term i = (A - t + 1) * (D - t + 1) * term (S i).
  Proof.
    intros Ht. destruct cell_sums as (SumK & Sumn & SumN).
    pose proof (ch_ratio K (Z.of_nat (S i))) as Marked.
    pose proof (ch_ratio (N - K) (Z.of_nat n - Z.of_nat i)) as Others.
    replace (Z.of_nat (S i) - 1)%Z with (Z.of_nat i) in Marked by lia.
    replace (Z.of_nat n - Z.of_nat i - 1)%Z with (Z.of_nat n - Z.of_nat (S i))%Z in Others by lia.
    rewrite <- INR_IZR_INZ, S_INR in Marked.
    rewrite minus_IZR, <- !INR_IZR_INZ, minus_INR in Others by auto.
    pose proof (f_equal2 Rmult (eq_sym Marked) Others) as Product.
    rewrite SumN, SumK, Sumn in Product. unfold term. rewrite Ht. lra.
  Qed.

  (** The ratio of neighbouring terms only gets smaller further out. A negative cell makes the term 0. *)
  Lemma tail_ratio m t r :
    t = A - INR m -> 0 < t -> 0 <= r -> (t <= D -> (A - t + 1) * (D - t + 1) <= r * ((B + t) * (C + t))) ->
    tail m <= r * tail (S m).
  Proof.
    intros Ht Short Hr Ratio.
    destruct cell_signs as (_ & HB & HC & _), cell_sums as (SumK & Sumn & SumN).
    assert (Terms : forall i, (i <= m)%nat -> term i <= r * term (S i)).
    { intros i Hi%le_INR. pose proof (pos_INR i). pose proof (term_nonnegative (S i)).
      destruct (le_lt_dec (K + n) (N + i)) as [Room%le_INR|].
      2: { unfold term at 1. rewrite (ch_out (N - K)) by lia. nra. }
      rewrite !plus_INR in Room. pose (u := A - INR i). assert (Hu : u = A - INR i) by reflexivity.
      apply Rmult_le_reg_l with ((B + u) * (C + u)); [apply Rmult_lt_0_compat; lra|].
      rewrite (term_ratio i u Hu), <- (Rmult_assoc _ r), (Rmult_comm _ r).
      apply Rmult_le_compat_r; [auto|].
      apply Rle_trans with ((A - t + 1) * (D - t + 1)); [apply Rmult_le_compat; lra|].
      eapply Rle_trans; [apply Ratio; lra|].
      apply Rmult_le_compat_l, Rmult_le_compat; lra. }
    unfold tail, hcdf, Rdiv. fold term. rewrite <- Rmult_assoc.
    apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat, ch_pos; lia|].
    clear Ht. induction m as [|m IH]; pose proof (Terms _ (le_n _)).
    - pose proof (term_nonnegative O). simpl. nra.
    - specialize (IH ltac:(auto)). cbn [sum_below] in *. lra.
  Qed.

  Lemma tail_at_most_one m : tail m <= 1.
  Proof. unfold tail. rewrite hcdf_as_mean by auto. apply mean_at_most. intro. apply ind01. Qed.

  Lemma tail_poisson_step m s :
    0 < V -> s = A - INR m - 1 -> 0 <= s -> tail m <= exp (- (2 * s / (2 * V + s))) * tail (S m).
  Proof.
    intros HV Hs Sign. pose proof (pos_INR m). pose proof (lt_0_INR N HN).
    destruct cell_signs as (_ & HB & HC & _), cell_sums as (_ & _ & SumN), cell_products as (AD & BC).
    set (r := exp _). assert (0 < r) by apply exp_pos.
    assert (Hr : exp (ln V) <= r * exp (ln (V + s))).
    { unfold r. rewrite <- exp_plus. apply exp_le. pose proof (log_grows V s HV Sign). lra. }
    rewrite !exp_ln in Hr by lra.
    apply (tail_ratio m (s + 1)); try lra. intro Room.
    set (ad := (A - (s + 1) + 1) * _). set (bc := (B + (s + 1)) * _).
    assert (ad <= INR N * V) by (rewrite <- AD; apply Rmult_le_compat; lra).
    assert (0 <= bc) by (apply Rmult_le_pos; lra).
    assert (Cross : ad + INR N * s <= bc) by (unfold ad, bc; rewrite SumN; lra).
    apply Rmult_le_reg_r with (V + s); [lra|].
    apply Rle_trans with (V * bc); nra.
  Qed.

  Theorem tail_poisson m s :
    0 < V -> s = A - INR m - 1 -> 0 <= s -> tail m <= exp (- (s * s / (2 * V + s))).
  Proof.
    intro HV. remember (n - m)%nat as steps eqn:Steps. revert m s Steps.
    induction steps as [|steps IH]; intros m s Steps Hs Sign.
    { pose proof cell_signs. pose proof cell_sums. pose proof (le_INR n m ltac:(lia)). lra. }
    apply (Rle_trans _ _ _ (tail_poisson_step m s HV Hs Sign)).
    assert (0 < / (2 * V + s)) by (apply Rinv_0_lt_compat; lra).
    destruct (Rlt_le_dec s 1).
    - eapply Rle_trans; [apply Rmult_le_compat_l; [left; apply exp_pos|apply tail_at_most_one]|].
      rewrite Rmult_1_r. apply exp_le, Ropp_le_contravar, divide_le; nra.
    - specialize (IH (S m) (s - 1) ltac:(lia)). rewrite S_INR in IH.
      eapply Rle_trans; [apply Rmult_le_compat_l; [left; apply exp_pos|apply IH; lra]|].
      rewrite <- exp_plus. apply exp_le.
      assert (Smaller : / (2 * V + s) <= / (2 * V + (s - 1))) by (apply Rinv_le_contravar; lra).
      apply (Rmult_le_compat_l ((s - 1) * (s - 1))) in Smaller; [lra|apply Rle_0_sqr].
  Qed.

  (** With no variance, the count cannot fall short. *)
  Lemma tail_no_variance m : V <= 0 -> INR m < A -> tail m <= 0.
  Proof.
    intros HV Short. pose proof (pos_INR m). pose proof (lt_0_INR N HN). destruct cell_products as (AD & _).
    rewrite <- (Rmult_0_l (tail (S m))). apply (tail_ratio m (A - INR m)); try lra.
    intro Room. assert (0 < A * D) by (apply Rmult_lt_0_compat; lra). nra.
  Qed.

  (** With little variance, a shortfall of nearly 1 is enough: A and D are not small, so B + C is large. *)
  Lemma tail_little_variance m : V <= 1 / 4 -> 8 / 9 <= A - INR m -> tail m <= 2 / 3.
  Proof.
    intros HV Short. pose proof (pos_INR m). pose proof (lt_0_INR N HN). pose proof (tail_at_most_one (S m)).
    destruct cell_signs as (_ & HB & HC & _), cell_sums as (_ & _ & SumN), cell_products as (AD & BC).
    enough (tail m <= 2 / 3 * tail (S m)) by lra.
    apply (tail_ratio m (A - INR m)); try lra. intro Room.
    assert (INR N * V <= INR N / 4) by nra.
    assert (8 / 9 * A <= A * D) by nra.
    assert (8 / 9 * D <= A * D) by nra.
    apply Rle_trans with (9 / 8 * A * (9 / 8 * D)); [apply Rmult_le_compat; lra|].
    apply Rle_trans with (2 / 3 * ((B + 8 / 9) * (C + 8 / 9))); [lra|].
    apply Rmult_le_compat_l, Rmult_le_compat; lra.
  Qed.

  (** The ln 2 pays for the step from t to s = t − 1, unless both V and L are small. *)
  Theorem bernstein_tail m L y :
    0 <= L -> 0 <= y -> 2 * V * (L + ln 2) <= y * y -> y + 4 / 3 * (L + ln 2) <= A - INR m ->
    tail m <= exp (- L).
  Proof.
    intros HL Hy Spread Short.
    assert (Ln2 : 2 / 3 <= ln 2).
    { pose proof (log_grows 1 1 Rlt_0_1 Rle_0_1) as Bound.
      rewrite ln_1 in Bound. change (1 + 1) with 2 in Bound. lra. }
    destruct (Rle_lt_dec V 0) as [|HV].
    { eapply Rle_trans; [apply tail_no_variance; lra|left; apply exp_pos]. }
    set (x := sqrt (2 * V * L)). assert (0 <= x) by apply sqrt_pos.
    assert (Square : x * x = 2 * V * L) by (apply sqrt_sqrt; nra).
    assert (Gain : x * x + 4 / 3 * V <= y * y) by nra.
    assert (Cases : V <= 1 / 4 /\ L <= 1 / 3 \/ x + L <= A - INR m - 1).
    { destruct (Rle_lt_dec L (1 / 3)); [destruct (Rle_lt_dec V (1 / 4)); [now left|]|]; right.
      - enough (x + 1 / 9 <= y) by lra. apply Rsqr_incr_0_var; auto.
        assert (x * x <= 2 / 3 * V) by nra. pose proof (Rle_0_sqr (x - 1)). unfold Rsqr in *. lra.
      - enough (x <= y) by lra. apply Rsqr_incr_0_var; auto. unfold Rsqr. lra. }
    destruct Cases as [[]|Far].
    - eapply Rle_trans; [apply tail_little_variance|eapply Rle_trans; [|apply exp_ineq1_le]]; lra.
    - set (s := A - INR m - 1) in *.
      eapply Rle_trans; [apply (tail_poisson m s); auto; lra|]. apply exp_le, Ropp_le_contravar.
      replace L with (L * (2 * V + s) / (2 * V + s)) by (field; lra).
      apply divide_le; [lra|]. nra.
  Qed.
End Table.
