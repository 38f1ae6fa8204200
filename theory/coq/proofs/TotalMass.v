(** The law of a run has mass 1 in the limit, by induction on the steps. Finitely many ranks carry all but
    ε of the mass of a step, and after each of them the rest of the run has nearly all of its own. *)

Require Import Expectation S6_TotalMass BalancedGap MeanLevel.

Definition fills_up (u : nat -> R) : Prop := (forall K, 0 <= u K <= 1) /\ Un_cv u 1.

Lemma one_fills_up : fills_up (fun _ => 1).
Proof. split; [intro; lra | apply constant_converges]. Qed.

Lemma uniform_fills_up {A} (l : list A) F : l <> [] ->
  (forall a, fills_up (fun K => F K a)) -> fills_up (fun K => uniform l (F K)).
Proof.
  intros Hl HF.
  assert (Hlength : 0 < INR (length l)) by (apply lt_0_INR; destruct l; [easy | simpl; lia]).
  split.
  - intro K. split; [|apply uniform_nonnegative_bound; [lra | intro a; apply HF]].
    apply Rle_mult_inv_pos; [|assumption]. apply sum_pos. intro a. apply HF.
  - rewrite <- (Rinv_r (INR (length l))) by lra. apply CV_mult; [|apply constant_converges].
    clear Hl Hlength. induction l as [|a l IH]; [apply (constant_converges 0)|].
    cbn [sum length]. rewrite S_INR, Rplus_comm. apply CV_plus; [apply HF | exact IH].
Qed.

Lemma first_ranks_converge K₀ m l F : l <> 0 -> (forall r, Un_cv (fun K => F K r) 1) ->
  Un_cv (fun K => ranks_up_to K₀ m l (F K)) (1 - ((l - INR m) / l) ^ K₀).
Proof.
  intros Hl HF. induction K₀ as [|K₀ IH].
  - replace (1 - _) with 0 by (simpl; ring). apply (constant_converges 0).
  - replace (1 - _) with (1 - ((l - INR m) / l) ^ K₀ + rank_mass m l (S K₀) * 1).
    + apply CV_plus; [exact IH|]. apply CV_mult; [apply constant_converges | apply HF].
    + unfold rank_mass. replace (S K₀ - 1)%nat with K₀ by lia. simpl. now field.
Qed.

Lemma ranks_fill_up m l F : 1 <= INR m <= l ->
  (forall r, fills_up (fun K => F K r)) -> fills_up (fun K => ranks_up_to K m l (F K)).
Proof.
  intros Hm HF.
  assert (Hfirst : 0 < INR m / l) by (apply Rdiv_lt_0_compat; lra).
  assert (Hratio : 0 <= (l - INR m) / l < 1).
  { split; [apply Rle_mult_inv_pos; lra|]. replace (_ / l) with (1 - INR m / l) by (field; lra). lra. }
  assert (Hrises : forall K K₀ K₁, (K₀ <= K₁)%nat -> ranks_up_to K₀ m l (F K) <= ranks_up_to K₁ m l (F K)).
  { intros K K₀ K₁. induction 1 as [|K₁ _ IH]; [lra|]. unfold ranks_up_to in *. cbn [sum_below].
    assert (0 <= rank_mass m l (S K₁) * F K (S K₁)); [|lra].
    apply Rmult_le_pos; [apply Rmult_le_pos; [|apply pow_le]; lra | apply HF]. }
  assert (Hat_most : forall K, ranks_up_to K m l (F K) <= 1).
  { intro K. eapply Rle_trans; [apply (ranks_affine_le _ _ _ 1 0)|]; try lra.
    intro i. rewrite Rmult_0_l, Rplus_0_r. apply HF. }
  split; [intro K; split; [apply (Hrises K O); lia | apply Hat_most]|].
  intros ε Hε.
  destruct (pow_lt_1_zero ((l - INR m) / l) ltac:(rewrite Rabs_pos_eq; lra) (ε / 2)) as [K₀ Htail]; [lra|].
  destruct (first_ranks_converge K₀ m l F ltac:(lra) (fun r => proj2 (HF r)) (ε / 2)) as [K₁ Hhead]; [lra|].
  exists (K₀ + K₁)%nat. intros K HK.
  specialize (Htail K₀ ltac:(lia)). specialize (Hhead K ltac:(lia)).
  specialize (Hrises K K₀ K ltac:(lia)). specialize (Hat_most K).
  unfold R_dist in *. split_Rabs; lra.
Qed.

Lemma alternatives_cover_errors n n' m δ : (1 <= n)%nat -> (1 <= n')%nat ->
  INR m <= l_bar n n' m (G_WOR n n' m δ).
Proof.
  intros Hn%count_at_least_one Hn'%count_at_least_one.
  assert (0 <= INR m / INR n) by (apply Rle_mult_inv_pos; [apply pos_INR | lra]).
  assert (0 <= G_WOR n n' m δ); [|unfold l_bar; nra].
  apply Rle_mult_inv_pos; [|lra]. apply Rplus_le_le_0_compat; [apply pow2_ge_0|].
  do 2 (apply Rmult_le_pos; [|apply sqrt_pos]). apply Rle_mult_inv_pos; lra.
Qed.

Lemma some_error_to_draw {Z} (wrong : Z -> bool) sample :
  errors wrong sample <> O -> filter wrong sample <> [].
Proof. induction sample as [|x sample IH]; simpl; [|destruct (wrong x)]; easy. Qed.

Theorem procedure_total_mass_holds : procedure_total_mass.
Proof.
  intros Z C L n n' train steps δ_o Hn Hn'. unfold Pr, procedure. rewrite indicator_true by exact I.
  enough (H : forall j c δ, fills_up (fun K => iterates L n n' K train steps j c δ (fun _ => 1))) by apply H.
  induction steps as [|steps IH]; intros j c δ; [apply one_fills_up|].
  cbn [iterates]. destruct (errors (wrong L c) train) as [|m] eqn:Hm; [apply one_fills_up|].
  apply ranks_fill_up.
  - split; [apply count_at_least_one; lia | now apply alternatives_cover_errors].
  - intro r. apply uniform_fills_up; [apply some_error_to_draw; lia|]. intro point. apply IH.
Qed.
