(** The empirical Bernstein bound, from two tails of sums that have δ/2 each. docs/proofs/losses.md has the argument.

    Throughout, a² = 2·ln(2/δ)/n, and σ² bounds the variance of a loss. *)

Require Import Losses Calculus.

Lemma exp_below_a_parabola z λ : z <= λ -> 0 <= λ < 2 -> exp z <= 1 + z + z * z / (2 - λ).
Proof.
  intros Hz Hλ; set (rest := z * z / (2 - λ)); assert (rest * (2 - λ) = z * z) by (unfold rest; field; lra).
  assert (0 <= rest) by (apply Rle_mult_inv_pos; nra).
  assert (inverse : forall y, exp y * exp (- y) = 1) by (intro; now rewrite <- exp_plus, Rplus_opp_r, exp_0).
  destruct (Rle_lt_dec 0 z).
  - set (f y := 2 + y - (2 - y) * exp y).
    enough (rise : f 0 <= f z) by (unfold f in rise; rewrite exp_0 in rise; nra).
    apply (rises f (fun y => 1 - (1 - y) * exp y)); auto; intros y _; [unfold f; check_derivative|].
    pose proof (exp_ineq1_le (- y)); pose proof (exp_pos y); specialize (inverse y); nra.
  - set (f y := (1 - y + y * y * / 2) * exp y); assert (rise : f 0 <= f (- z)).
    { apply (rises f (fun y => y * y * / 2 * exp y)); [lra| |]; intros y Hy; [unfold f; check_derivative|].
      pose proof (exp_pos y); apply Rmult_le_pos; nra. }
    unfold f in rise; rewrite exp_0 in rise; pose proof (exp_pos z).
    apply (Rmult_le_compat_r (exp z)) in rise; [|lra].
    rewrite (Rmult_assoc _ (exp (- z))), (Rmult_comm (exp (- z))), inverse in rise; nra.
Qed.

Lemma exp_below_a_line t λ : 0 <= t <= λ -> exp (- t) <= 1 - t / (1 + λ).
Proof.
  intro Ht; apply Rle_trans with (/ (1 + t)).
  - rewrite exp_Ropp; apply Rinv_le_contravar; [lra|apply exp_ineq1_le].
  - replace (/ (1 + t)) with (1 - t / (1 + t)) by (field; lra).
    assert (/ (1 + λ) <= / (1 + t)) by (apply Rinv_le_contravar; lra); unfold Rdiv; nra.
Qed.

Section Tails.
  Context {Z} (D : Distribution Z) (n : nat) (ε : R) (Hε : 0 < ε).

  Lemma sum_seldom_high f c : one_point D (fun x => exp (f x)) <= 1 + c ->
    Pr (iid D n) (fun z => ln (1 / ε) + INR n * c <= sum z f) <= ε.
  Proof.
    intro fair; eapply Rle_trans; [|apply (markov_for_a_product D (fun x => exp (- c) * exp (f x)) n ε Hε)].
    - apply Pr_iid_le; intros z <- high; rewrite (inverse_as_exp ε Hε).
      apply Rle_trans with (exp (sum z f - INR (length z) * c)); [apply exp_le; lra|right; clear high].
      induction z as [|x z IH]; cbn [sum length product]; [simpl; rewrite <- exp_0; f_equal; lra|].
      rewrite S_INR, <- IH, <- !exp_plus; f_equal; lra.
    - intro; left; apply Rmult_lt_0_compat; apply exp_pos.
    - rewrite mean_mul; pose proof (exp_pos (- c)); pose proof (exp_ineq1_le c).
      assert (exp (- c) * exp c = 1) by (now rewrite <- exp_plus, Rplus_opp_l, exp_0); nra.
  Qed.

  (** Bernstein's inequality, with 1/4 where the best constant is 1/6. *)
  Lemma mean_seldom_short Y σ a : (forall x, Y x <= 1) -> one_point D Y = 0 ->
    one_point D (fun x => Y x * Y x) <= σ * σ -> 0 < σ -> 0 < a -> ln (1 / ε) = INR n * (a * a / 2) ->
    Pr (iid D n) (fun z => INR n * (σ * a + a * a / 4) <= sum z Y) <= ε.
  Proof.
    intros range centred spread Hσ Ha level; set (λ := a / (σ + a / 2)); set (k := λ * λ / (2 - λ)).
    assert (λ * (σ + a / 2) = a) by (unfold λ; field; lra); assert (0 < λ) by nra; assert (λ < 2) by nra.
    assert (0 <= k) by (apply Rle_mult_inv_pos; nra).
    eapply Rle_trans; [|apply (sum_seldom_high (fun x => λ * Y x) (k * (σ * σ)))].
    - apply Pr_iid_le; intros z _ short; rewrite sum_mul, level.
      apply Rle_trans with (λ * (INR n * (σ * a + a * a / 4))); [right; unfold k, λ; field; lra|].
      now apply Rmult_le_compat_l; [left|].
    - apply Rle_trans with (one_point D (fun x => 1 + λ * Y x + k * (Y x * Y x))).
      + apply mean_le; intro x; specialize (range x).
        eapply Rle_trans; [apply (exp_below_a_parabola _ λ); nra|right; unfold k; field; lra].
      + rewrite !mean_add, !mean_mul, mean_const, centred; nra.
  Qed.

  (** The root of the mean of a loss seldom falls short by b. *)
  Lemma root_seldom_short Y σ b : is_loss Y -> σ * σ <= one_point D Y -> 0 < b < σ ->
    ln (1 / ε) <= INR n * (b * b) -> Pr (iid D n) (fun z => sum z Y <= INR n * ((σ - b) * (σ - b))) <= ε.
  Proof.
    intros range spread Hb level; set (λ := b / (σ - b)); assert (0 < λ) by (apply Rdiv_lt_0_compat; lra).
    eapply Rle_trans; [|apply (sum_seldom_high (fun x => - λ * Y x) (- (b * σ)))].
    - apply Pr_iid_le; intros z _ short; rewrite sum_mul; apply (Rmult_le_compat_l λ) in short; [|lra].
      replace (λ * (INR n * _)) with (INR n * (b * (σ - b))) in short by (unfold λ; field; lra).
      change (fun a => Y a) with Y; lra.
    - apply Rle_trans with (one_point D (fun x => 1 + - (b / σ) * Y x)).
      + apply mean_le; intro x; specialize (range x); rewrite <- Ropp_mult_distr_l.
        eapply Rle_trans; [apply (exp_below_a_line _ λ); nra|right; unfold λ; field; lra].
      + rewrite mean_affine; assert (0 < b / σ) by (apply Rdiv_lt_0_compat; lra).
        replace (b * σ) with (b / σ * (σ * σ)) by (field; lra); nra.
  Qed.
End Tails.

Lemma squares_about {Z} (loss : Z -> R) z c : (2 <= length z)%nat ->
  let m := sample_mean (map loss z) in let V := sample_variance (map loss z) in
  0 <= V /\ sum z (fun x => (c - loss x) * (c - loss x)) <= INR (length z) * (V + (c - m) * (c - m)).
Proof.
  intros size m V; pose proof (le_INR _ _ size) as rows; simpl in rows.
  set (squares := sum z (fun x => (loss x - m) ^ 2)).
  assert (0 <= squares) by (apply sum_pos; intro; apply pow2_ge_0).
  assert (V * (INR (length z) - 1) = squares).
  { unfold V, sample_variance; rewrite map_length, sum_of_map; fold m squares; field; lra. }
  assert (0 <= V) by nra; split; [easy|].
  rewrite (sum_agree _ _ (fun x => (loss x - m) ^ 2 + 2 * (m - c) * loss x + (c * c - m * m))) by (intros; ring).
  rewrite !sum_add, sum_mul, sum_const, (sample_total loss) by lia; fold m squares; lra.
Qed.

Lemma little_spread σ a v u : 0 < a -> σ <= 1 -> 0 <= v -> a * v < u -> u < a * (σ - 11 / 12 * a) ->
  v * v + u * u <= (σ - 3 / 4 * a) * (σ - 3 / 4 * a).
Proof.
  intros Ha Hσ Hv above below; set (w := σ - 11 / 12 * a) in *; assert (v < w) by nra.
  assert (w * a <= 1 / 3) by (pose proof (pow2_ge_0 (1 - 11 / 6 * a)); unfold w; nra).
  assert (0 <= u) by nra; assert (v * v <= w * w) by nra; assert (u * u <= a * w * (1 / 3)) by nra.
  replace (σ - 3 / 4 * a) with (w + a / 6) by (unfold w; lra); nra.
Qed.

Lemma empirical_bernstein {Z} (D : Distribution Z) loss n ε a : is_loss loss -> (2 <= n)%nat -> 0 < ε -> 0 < a ->
  ln (1 / ε) = INR n * (a * a / 2) ->
  Pr (iid D n) (fun z => sample_mean (map loss z) + a * sqrt (sample_variance (map loss z)) + 7 / 6 * (a * a)
    < one_point D loss) <= ε + ε.
Proof.
  intros range Hn Hε Ha level; pose proof (mean_of_a_loss D loss range) as Hμ; pose proof (lt_0_INR n ltac:(lia)).
  set (μ := one_point D loss) in *; set (c := μ - 7 / 6 * (a * a)); set (Y x := μ - loss x).
  assert (centred : one_point D Y = 0).
  { rewrite (mean_ext _ (fun x => μ + -1 * loss x)), mean_affine by (intro; unfold Y; lra); fold μ; lra. }
  set (variance := one_point D (fun x => Y x * Y x)); assert (0 <= variance <= 1).
  { split; [apply (mean_at_least (E:=one_point D))|apply (mean_at_most (E:=one_point D))].
    all: intro x; specialize (range x); assert (-1 <= Y x <= 1) by (unfold Y; lra); nra. }
  assert (total : forall z, length z = n -> sum z Y = INR n * (μ - sample_mean (map loss z))).
  { intros z <-; rewrite (sum_agree _ _ (fun x => μ + -1 * loss x)) by (intros; unfold Y; lra).
    rewrite sum_add, sum_mul, sum_const, (sample_total loss) by lia; lra. }
  assert (Bernstein := fun σ => mean_seldom_short D n ε Hε Y σ a
    ltac:(intro x; specialize (range x); unfold Y; lra) centred); fold variance in Bernstein.
  set (σ := sqrt variance); assert (0 <= σ) by apply sqrt_pos; assert (σ * σ = variance) by now apply sqrt_sqrt.
  destruct (Rle_lt_dec σ (11 / 12 * a)) as [|wide]; [|destruct (Rle_lt_dec c 0)].
  - apply Rle_trans with ε; [|lra]; eapply Rle_trans; [|apply (Bernstein (11 / 12 * a)); nra].
    apply Pr_iid_le; intros z size short; rewrite total by easy; apply Rmult_le_compat_l; [lra|].
    pose proof (sqrt_pos (sample_variance (map loss z))); nra.
  - apply Rle_trans with (Pr (iid D n) (fun _ => False)); [|rewrite (Pr_impossible (iid D n)); [lra|tauto]].
    apply Pr_iid_le; intros z size short; pose proof (sqrt_pos (sample_variance (map loss z))).
    assert (sign : 0 <= sum z loss) by (apply sum_pos, range); rewrite sample_total, size in sign by lia.
    assert (0 <= sample_mean (map loss z)) by nra; unfold c in *; nra.
  - set (square x := (c - loss x) * (c - loss x)).
    eapply Rle_trans; [|apply (Pr_either (iid D n)); [apply (Bernstein σ); lra|
      apply (root_seldom_short D n ε Hε square σ (3 / 4 * a))]]; [| | |lra|rewrite level; nra].
    + apply Pr_iid_le; intros z size short; rewrite total by easy.
      destruct (squares_about loss z c ltac:(lia)) as [sign spread]; rewrite size in spread.
      set (m := sample_mean _) in *; set (V := sample_variance _) in *.
      destruct (Rle_lt_dec (σ * a + a * a / 4) (μ - m)); [left; apply Rmult_le_compat_l; lra|right].
      apply (Rle_trans _ _ _ spread), Rmult_le_compat_l; [lra|]; rewrite <- (sqrt_sqrt V sign).
      apply little_spread; [easy|nra|apply sqrt_pos|unfold c; lra|unfold c; lra].
    + intro x; specialize (range x); assert (-1 <= c - loss x <= 1) by (unfold c in *; nra).
      unfold square; set (d := c - loss x) in *; clearbody d; split; nra.
    + rewrite (mean_ext _ (fun x => Y x * Y x + ((c - μ) * (c - μ) + 2 * (c - μ) * Y x)))
        by (intro; unfold square, Y; ring).
      rewrite mean_add, mean_affine, centred; fold variance; pose proof (pow2_ge_0 (c - μ)); lra.
Qed.

Theorem pub_maurer_pontil_holds : pub_maurer_pontil.
Proof.
  intros n Hn Z D loss δ range Hδ; pose proof (le_INR _ _ Hn) as rows; simpl in rows.
  replace (2 / δ) with (1 / (δ / 2)) by (field; lra); set (L := ln (1 / (δ / 2))).
  assert (0 < L) by (unfold L; rewrite <- ln_1; apply ln_increasing; [lra|];
    apply Rmult_lt_reg_r with (δ / 2); [|field_simplify]; lra).
  assert (0 < 2 * L / INR n) by (apply Rdiv_lt_0_compat; lra).
  set (a := sqrt (2 * L / INR n)); assert (square : a * a = 2 * L / INR n) by (apply sqrt_sqrt; lra).
  apply Rle_trans with (δ / 2 + δ / 2); [|lra].
  eapply Rle_trans; [|apply (empirical_bernstein D loss n (δ / 2) a range Hn);
    [lra|now apply sqrt_lt_R0|fold L; rewrite square; field; lra]].
  apply Pr_iid_le; intros z _ short; set (V := sample_variance _) in *.
  replace (2 * V * L / INR n) with (2 * L / INR n * V) in short by (field; lra).
  rewrite sqrt_mult_alt in short by lra; fold a in short.
  enough (7 / 6 * (a * a) <= 7 * L / (3 * (INR n - 1))) by lra.
  replace (7 / 6 * (a * a)) with (7 * L / (3 * INR n)) by (rewrite square; field; lra).
  apply Rmult_le_compat_l; [lra|apply Rinv_le_contravar; lra].
Qed.
