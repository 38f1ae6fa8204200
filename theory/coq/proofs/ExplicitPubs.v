(** The PUBs that a formula gives: `serfling`, and any PUB rounded up. *)

Require Export Extension_PUBs PaperPubs.

Theorem rounding_keeps_level_holds : rounding_keeps_level.
Proof.
  intros n n' G G' Above. split; intro Level.
  - intros p δ Hp Hδ. eapply Rle_trans; [|apply (Level p δ Hp Hδ)].
    apply Bin_le; auto. intros m Hm. apply indicator_le, Rle_lt_trans. auto.
  - intros Z z e δ Size Hδ. eapply Rle_trans; [|apply (Level Z z e δ Size Hδ)].
    apply (split_le_sized z n n'); auto. intros tr gh _ <- _.
    apply indicator_le, Rle_lt_trans. auto using cnt_len.
Qed.

Theorem rounding_keeps_level_instance_holds : rounding_keeps_level_instance.
Proof.
  split; [|split; [apply g_iid_holds; lia|split; [|apply g_wor_holds; lia]]]; intros m δ _ _; lra.
Qed.

(** The test rate less the training rate is N/n′ times the shortfall s in Serfling's inequality. *)
Lemma serfling_pub_level n n' : (0 < n)%nat -> (0 < n')%nat -> is_wor_pub n n' (G_Serfling n n').
Proof.
  intros Hn Hn'. pose proof (lt_0_INR n Hn). pose proof (lt_0_INR n' Hn').
  apply wor_pub_of_tails. intros m k δ Hm Hk Hδ Fails.
  pose proof (log_inverse_nonnegative δ Hδ).
  rewrite <- (exp_of_minus_log δ) by lra. unfold G_Serfling in Fails. set (s := sqrt _) in *.
  apply (serfling_tail _ _ _ _ s); [lia|lia|split; [apply sqrt_pos|]|]; rewrite !plus_INR.
  - apply Rmult_le_reg_l with ((INR n + INR n') / INR n'); [apply Rdiv_lt_0_compat; lra|].
    left. apply (Rlt_le_trans _ _ _ Fails). right. field. lra.
  - unfold s. rewrite (Rmult_assoc (2 * INR n)), sqrt_sqrt; [right; field; lra|].
    apply Rle_mult_inv_pos; nra.
Qed.

Theorem pub_serfling_holds : pub_serfling.
Proof.
  intros n n' Hn Hn'. split; [now apply serfling_pub_level|]. apply lt_0_INR in Hn, Hn'.
  intros m δ₁ δ₂ Rises%log_inverse_falls _.
  apply Rmult_le_compat_l; [apply Rle_mult_inv_pos; lra|].
  apply sqrt_le_1_alt, divide_le; nra.
Qed.
