(** A crude bound on G_IID, for the instances: ln(1/δ) ≤ k whenever 1/δ ≤ 2^k. *)

Require Export Expectation Formulas.

Lemma G_IID_below n m δ k b : 0 < b -> 1 < 2 ^ k * δ -> INR k < 2 * INR n * (b * b) -> G_IID n m δ < b.
Proof.
  intros Hb Hδ Hk.
  assert (power : 0 < 2 ^ k) by (apply pow_lt; lra).
  assert (0 < δ) by nra.
  pose proof (pos_INR k).
  assert (0 < INR n) by nra.
  assert (ln 2 < 1).
  { rewrite <- (ln_exp 1); apply ln_increasing; [lra|apply (exp_ineq1 1); lra]. }
  assert (ln (1 / δ) < INR k * ln 2).
  { rewrite <- ln_pow by lra; apply ln_increasing; [apply Rdiv_lt_0_compat; lra|].
    apply Rmult_lt_reg_r with δ; [easy|field_simplify; lra]. }
  unfold G_IID; destruct (Rle_dec (ln (1 / δ) / (2 * INR n)) 0); [now rewrite sqrt_neg_0|].
  rewrite <- (sqrt_square b) by lra; apply sqrt_lt_1_alt; split; [lra|].
  apply Rmult_lt_reg_r with (2 * INR n); [lra|field_simplify; nra].
Qed.
