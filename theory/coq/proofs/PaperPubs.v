(** §4: G_IID and G_WOR have their levels, by Hoeffding's and Serfling's inequalities, and are monotone. *)

Require Export S4_PUBs Concentration.

Theorem training_errors_are_binomial_holds : training_errors_are_binomial.
Proof. intros Z D wrong n event. apply (cnt_binomial D wrong n (fun m => indicator (event m))). Qed.

Theorem g_iid_holds : g_iid.
Proof.
  intros n Hn p δ Hp Hδ. apply binomial_event_level; [auto|lra|]. intros m _ Fails.
  pose proof (lt_0_INR n Hn). pose proof (log_inverse_nonnegative δ Hδ).
  rewrite <- (exp_of_minus_log δ) by lra. unfold G_IID in Fails.
  set (L := ln (1 / δ)) in *. set (g := sqrt _) in *.
  assert (0 <= g) by apply sqrt_pos.
  assert (Square : g * g * (2 * INR n) = L).
  { unfold g. rewrite sqrt_sqrt; [field|apply Rle_mult_inv_pos]; lra. }
  assert (INR m / INR n * INR n = INR m) by (field; lra).
  apply (hoeffding_tail n p m (INR n * g)); auto; [nra|rewrite <- Square; lra].
Qed.

Theorem serfling_holds : serfling.
Proof.
  intros Z z e n s Hn Hs.
  apply (split_event_level e z n (length z - n)); [lia|left; apply exp_pos|].
  intros tr gh Train _ _ Short. unfold error_rate in Short. rewrite Train in Short.
  replace (n + (length z - n))%nat with (length z) by lia.
  assert (0 < INR n <= INR (length z)) by (split; [apply lt_0_INR|apply le_INR]; lia).
  rewrite <- (Ropp_involutive (_ / _)).
  apply (serfling_tail _ _ _ _ s); auto using cnt_len.
  right. field. lra.
Qed.

(** n′·G_WOR is the larger root of y² = c²(y + x), where x is N times the training error rate. *)
Lemma beyond_wor_root c x y :
  0 <= c -> 0 <= x -> c ^ 2 + c * sqrt (c ^ 2 + 4 * x) < 2 * y -> 0 < y /\ c * c * (y + x) <= y * y.
Proof.
  intros Hc Hx Beyond. set (w := sqrt _) in *.
  assert (0 <= c * w) by (apply Rmult_le_pos; [auto|apply sqrt_pos]).
  assert (Square : w * w = c ^ 2 + 4 * x) by (apply sqrt_sqrt; nra).
  assert (c * w * (c * w) <= (2 * y - c * c) * (2 * y - c * c)) by (apply Rmult_le_compat; lra).
  apply (f_equal (Rmult (c * c))) in Square.
  split; [nra|lra].
Qed.

(** Serfling's inequality with the K errors as the draws, and with K for its proxy K(N − K + 1)/N. *)
Theorem g_wor_holds : g_wor.
Proof.
  intros n n' Hn%lt_0_INR Hn'%lt_0_INR. apply wor_pub_of_tails. intros m k δ Hm Hk Hδ Fails.
  pose proof (log_inverse_nonnegative δ Hδ) as HL.
  rewrite <- (exp_of_minus_log δ) by lra. unfold G_WOR in Fails.
  set (L := ln (1 / δ)) in *. set (N := INR n + INR n') in *.
  set (c := N / INR n * sqrt (L / 2)) in *. set (x := N * (INR m / INR n)).
  assert (HN : 0 < N) by (unfold N; lra).
  assert (0 <= c) by (apply Rmult_le_pos; [apply Rle_mult_inv_pos; lra|apply sqrt_pos]).
  assert (0 <= x) by (apply Rmult_le_pos; [lra|apply Rle_mult_inv_pos; auto using pos_INR]).
  set (K := INR (m + k)).
  destruct (beyond_wor_root c x (K - x)) as [Excess Quadratic]; auto.
  { apply (Rmult_lt_reg_r (/ (2 * INR n'))); [apply Rinv_0_lt_compat; lra|].
    rewrite (Rmult_assoc 4) in Fails. eapply Rlt_le_trans; [exact Fails|].
    right. unfold K, x, N. rewrite plus_INR. field. lra. }
  assert (Some : (0 < m + k)%nat) by (apply INR_lt; fold K; simpl; lra).
  set (u := INR n / N). assert (0 < u) by (apply Rdiv_lt_0_compat; lra).
  apply (serfling_tail_marked _ _ _ _ (u * (K - x))); [lia|lia|..]; rewrite (plus_INR n n'); fold N K.
  - split; [apply Rmult_le_pos; lra|]. right. unfold u, x. field. lra.
  - apply Rle_trans with (K * L).
    + apply Rmult_le_compat_r; auto. apply (le_INR 1) in Some. fold K in Some. simpl in Some.
      replace K with (K / N * N) at 3 by (field; lra).
      apply Rmult_le_compat_l; [apply Rle_mult_inv_pos|]; lra.
    + replace L with (2 * (u * u * (c * c))).
      * apply (Rmult_le_compat_l (u * u)) in Quadratic; [lra|apply Rle_0_sqr].
      * transitivity (2 * (sqrt (L / 2) * sqrt (L / 2))); [unfold u, c; field|rewrite sqrt_sqrt]; lra.
Qed.

(** G_WOR rises with c and with x. *)
Lemma wor_root_rises c c' x x' :
  0 <= c <= c' -> x <= x' -> c ^ 2 + c * sqrt (c ^ 2 + x) <= c' ^ 2 + c' * sqrt (c' ^ 2 + x').
Proof.
  intros Hc Hx. apply Rplus_le_compat; [nra|].
  apply Rmult_le_compat; try lra; [apply sqrt_pos|]. apply sqrt_le_1_alt. nra.
Qed.

Theorem pub_monotone_holds : pub_monotone.
Proof.
  intros n n' Hn%lt_0_INR Hn'%lt_0_INR.
  split; intros m δ₁ δ₂ Rises%log_inverse_falls _.
  - apply sqrt_le_1_alt, divide_le; lra.
  - assert (0 <= (INR n + INR n') / INR n) by (apply Rle_mult_inv_pos; lra).
    apply divide_le, wor_root_rises; [lra|split|lra].
    + apply Rmult_le_pos; auto using sqrt_pos.
    + apply Rmult_le_compat_l, sqrt_le_1_alt; lra.
Qed.

Theorem risk_bound_monotone_holds : risk_bound_monotone.
Proof.
  intros n n' m₁ m₂ δ Hn%lt_0_INR Hn'%lt_0_INR More%le_INR%(divide_le _ _ (INR n) Hn).
  split; apply Rplus_le_compat; auto; [apply Rle_refl|].
  apply divide_le, wor_root_rises; [lra|split; [|lra]|nra].
  apply Rmult_le_pos; [apply Rle_mult_inv_pos; lra|apply sqrt_pos].
Qed.

(** Each fails with the chance 1/2, which is more than δ = 1/4. *)
Theorem zero_is_no_pub_holds : zero_is_no_pub.
Proof.
  split; intro Level.
  - specialize (Level (1 / 2) (1 / 4) ltac:(lra) ltac:(lra)). unfold Pr in Level. simpl in Level.
    rewrite indicator_false, indicator_true in Level; lra.
  - specialize (Level bool [true; false] (fun x => x) (1 / 4) eq_refl ltac:(lra)).
    unfold Pr, error_rate in Level. simpl in Level.
    rewrite !Rmin_right in Level by lra.
    rewrite (indicator_true (0 < 1 / 1 - 0 / 1)), (indicator_false (0 < 0 / 1 - 1 / 1)) in Level; lra.
Qed.
