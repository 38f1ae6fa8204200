(** The mean of log(1/δ) along a run with n′ = n.

    A rank R costs R·log 2, and its mean is at most 4 + 2 log(1/δ_j). So a step multiplies the mean of
    log(1/δ) + 2 by at most 1 + 2 log 2. To leave the step weights out of the induction, write δ_j = t_j·w
    and follow log(1/(τ·w)), which is no smaller than log(1/δ_j). *)

Require Import Calculus Expectation S7_Theorem2 BalancedGap.

Lemma log_two_range : 0 < ln 2 < 1.
Proof.
  pose proof ln_lt_2. split; [lra|].
  rewrite <- (ln_exp 1). apply ln_increasing; [lra|]. pose proof (exp_ineq1 1). lra.
Qed.

(** * One rank *)

Lemma ranks_scaled_le K m l c f g : 1 <= INR m <= l ->
  (forall i, f (S i) <= c * g (S i)) -> ranks_up_to K m l f <= c * ranks_up_to K m l g.
Proof.
  intros Hm Hfg. unfold ranks_up_to. rewrite <- sumn_mul. apply sumn_le. intros i _.
  assert (0 < / l) by (apply Rinv_0_lt_compat; lra).
  assert (0 <= rank_mass m l (S i)) by (apply Rmult_le_pos; [|apply pow_le]; apply Rmult_le_pos; lra).
  specialize (Hfg i). nra.
Qed.

(** The mean of R − 1 is l/m − 1, and what a partial sum leaves out is not negative. *)
Lemma ranks_affine_le K m l a b f : 1 <= INR m <= l -> 0 <= a -> 0 <= b ->
  (forall i, f (S i) <= a + b * INR i) -> ranks_up_to K m l f <= a + b * (l / INR m - 1).
Proof.
  intros Hm Ha Hb Hf. set (line r := a + b * INR (pred r)). set (mean := a + b * (l / INR m - 1)).
  apply Rle_trans with (1 * ranks_up_to K m l line).
  { apply ranks_scaled_le; [assumption|]. intro i. rewrite Rmult_1_l. apply Hf. }
  assert (Hsum : ranks_up_to K m l line = mean - ((l - INR m) / l) ^ K * (mean + b * INR K)).
  { unfold ranks_up_to. induction K as [|K IH]; [simpl; ring|].
    cbn [sum_below]. rewrite IH, S_INR. unfold rank_mass, line, mean.
    replace (S K - 1)%nat with K by lia. cbn [pow pred]. field. lra. }
  assert (Hrest : forall d, 0 < d -> 0 <= (l - INR m) / d) by (intros; apply Rle_mult_inv_pos; lra).
  assert (0 <= l / INR m - 1).
  { replace (l / INR m - 1) with ((l - INR m) / INR m) by (field; lra). apply Hrest. lra. }
  assert (0 <= mean + b * INR K) by (pose proof (pos_INR K); unfold mean; nra).
  pose proof (pow_le _ K (Hrest l ltac:(lra))). rewrite Hsum. nra.
Qed.

Lemma balanced_rank_range n m δ : (1 <= n)%nat -> (1 <= m)%nat -> 0 < δ <= 1 ->
  1 <= INR m <= l_bar n n m (G_WOR n n m δ).
Proof. split; [now apply count_at_least_one | now apply balanced_alternatives_range]. Qed.

Lemma balanced_rank_mean n m K δ a b f : (1 <= n)%nat -> (1 <= m)%nat -> 0 < δ <= 1 -> 0 <= a -> 0 <= b ->
  (forall i, f (S i) <= a + b * INR i) ->
  ranks_up_to K m (l_bar n n m (G_WOR n n m δ)) f <= a + b * (3 + 2 * ln (1 / δ)).
Proof.
  intros Hn Hm Hδ Ha Hb Hf.
  eapply Rle_trans; [apply (ranks_affine_le _ _ _ a b); auto using balanced_rank_range|].
  apply Rplus_le_compat_l, Rmult_le_compat_l; [assumption|].
  pose proof (theorem_2_mean_rank_holds n m δ Hn Hm Hδ). lra.
Qed.

Lemma balanced_q n i : (1 <= n)%nat -> q n n (S i) = (/ 2) ^ S i.
Proof.
  intros Hn%count_at_least_one. unfold q.
  replace (INR n / (INR n + INR n)) with (/ 2) by (field; lra).
  now replace (S i - 1)%nat with i by lia.
Qed.

Lemma balanced_charge_range n i w : (1 <= n)%nat -> 0 < w <= 1 -> 0 < w * q n n (S i) <= w.
Proof.
  intros Hn Hw. rewrite balanced_q by assumption.
  assert (0 < (/ 2) ^ S i <= 1) by (induction (S i); simpl; lra). nra.
Qed.

Lemma balanced_charge_log n i w : (1 <= n)%nat -> 0 < w ->
  ln (1 / (w * q n n (S i))) = ln (1 / w) + ln 2 + ln 2 * INR i.
Proof.
  intros Hn Hw. rewrite balanced_q by assumption.
  assert (0 < (/ 2) ^ S i) by (apply pow_lt; lra).
  rewrite !log_inverse, ln_mult, ln_pow, ln_Rinv, S_INR by nra. ring.
Qed.

Theorem theorem_2_mean_step_holds : theorem_2_mean_step.
Proof.
  intros n m K t_j t_next δ Hn Hm Ht Ht' Hδ Hbest. pose proof log_two_range.
  assert (Hratio : 0 < t_j / t_next) by now apply Rdiv_lt_0_compat.
  set (w := δ / (t_j / t_next)). assert (Hw : 0 < w) by now apply Rdiv_lt_0_compat.
  assert (Hnext : forall x, next_level t_j t_next x δ = w * x) by (intro; unfold next_level, w; field; lra).
  assert (Hlog : ln (1 / w) = ln (1 / δ) + ln (t_j / t_next)).
  { rewrite !log_inverse by lra. unfold w, Rdiv at 1.
    rewrite ln_mult, ln_Rinv by (auto using Rinv_0_lt_compat; lra). ring. }
  eapply Rle_trans; [apply (balanced_rank_mean _ _ _ _ (ln (1 / w) + ln 2) (ln 2)); auto|]; try lra.
  - rewrite Hnext in Hbest.
    assert (0 < w * q n n 1) by (rewrite balanced_q by assumption; lra).
    pose proof (log_inverse_nonnegative (w * q n n 1) ltac:(lra)) as Hpos.
    rewrite balanced_charge_log in Hpos by assumption. simpl in Hpos. lra.
  - intro i. rewrite Hnext, balanced_charge_log by assumption. lra.
Qed.

(** * One update *)

Lemma uniform_scaled_le {A} (l : list A) c f g :
  (forall a, f a <= c * g a) -> uniform l f <= c * uniform l g.
Proof.
  intro Hfg. unfold uniform, Rdiv. rewrite <- Rmult_assoc, <- sum_mul.
  destruct l as [|a l]; [simpl; lra|]. apply Rmult_le_compat_r; [|now apply sum_le].
  apply Rlt_le, Rinv_0_lt_compat, lt_0_INR. simpl. lia.
Qed.

Lemma uniform_nonnegative_bound {A} (l : list A) b f : 0 <= b -> (forall a, f a <= b) -> uniform l f <= b.
Proof.
  intros Hb Hf.
  eapply Rle_trans; [apply (uniform_scaled_le l b f (fun _ => 1)); intro a; now rewrite Rmult_1_r|].
  unfold uniform. rewrite sum_const. destruct (length l) as [|k]; [simpl; lra|].
  right. field. apply not_0_INR. lia.
Qed.

(** * A whole run *)

Lemma growth_at_least_one k : 1 <= (1 + 2 * ln 2) ^ k.
Proof. apply pow_R1_Rle. pose proof log_two_range. lra. Qed.

Definition levels_in_range {C} (run : list (Iterate C)) : Prop := Forall (fun it => 0 < level it <= 1) run.

Section Run.
  Context {Z C : Type} (ts : nat -> R) (cap : nat) (τ δ_o : R) (setting : capped_setting ts cap τ δ_o).
  Context (L : Learner Z C) (n K : nat) (train : list Z) (Hn : (1 <= n)%nat).

  Let weight_range j w : (j <= cap)%nat -> 0 < w <= 1 -> 0 < τ * w /\ τ * w <= ts j * w <= 1.
  Proof. intros Hj Hw. destruct setting as (_ & Hτ & Hts). specialize (Hts j Hj). repeat split; nra. Qed.

  Let next_level_eq j x w : (j <= cap)%nat -> next_level (ts j) (ts (S j)) x (ts j * w) = ts (S j) * (w * x).
  Proof. intro Hj. pose proof (weight_range j 1 Hj). unfold next_level. field. lra. Qed.

  Let first_level_eq : first_level (ts O) δ_o = ts O * (δ_o / 2).
  Proof. unfold first_level. field. Qed.

  (** The law of the run is monotone and homogeneous, and gives no mass to a level outside (0, 1]. *)
  Lemma balanced_iterates_scaled_le scale more : forall j c w f g, (j + more <= cap)%nat -> 0 < w <= 1 ->
    (forall run, levels_in_range run -> f run <= scale * g run) ->
    balanced_iterates ts L n K train more j c (ts j * w) f
    <= scale * balanced_iterates ts L n K train more j c (ts j * w) g.
  Proof.
    induction more as [|more IH]; intros j c w f g Hj Hw Hfg.
    all: assert (Hδ : 0 < ts j * w <= 1) by (pose proof (weight_range j w ltac:(lia) Hw); lra).
    all: cbn [balanced_iterates].
    { apply Hfg. now apply Forall_cons. }
    destruct (errors (wrong L c) train) as [|m]; [apply Hfg; now apply Forall_cons|].
    apply ranks_scaled_le; [apply balanced_rank_range; auto; lia|]. intro i.
    apply uniform_scaled_le. intro point.
    rewrite next_level_eq by lia. pose proof (balanced_charge_range n i w Hn Hw).
    apply IH; [lia | lra |]. intros run Hrun. apply Hfg. now apply Forall_cons.
  Qed.

  Lemma balanced_procedure_scaled_le scale f g :
    (forall run, levels_in_range run -> f run <= scale * g run) ->
    balanced_procedure ts L n K train cap δ_o f <= scale * balanced_procedure ts L n K train cap δ_o g.
  Proof.
    unfold balanced_procedure. rewrite first_level_eq.
    apply balanced_iterates_scaled_le; [lia|]. destruct setting. lra.
  Qed.

  (** [least] is the least of the earlier levels. *)
  Lemma balanced_iterates_mean_log more : forall j c w least, (j + more <= cap)%nat -> 0 < w <= 1 ->
    τ * w <= least ->
    balanced_iterates ts L n K train more j c (ts j * w)
      (fun run => ln (1 / fold_left Rmin (map level run) least))
    <= (1 + 2 * ln 2) ^ more * (ln (1 / (τ * w)) + 2) - 2.
  Proof.
    induction more as [|more IH]; intros j c w least Hj Hw Hleast.
    all: pose proof (weight_range j w ltac:(lia) Hw) as Hδ.
    all: assert (Hmin : τ * w <= Rmin least (ts j * w)) by (apply Rmin_glb; lra).
    all: assert (Hstop : ln (1 / Rmin least (ts j * w)) <= ln (1 / (τ * w)))
      by (apply log_inverse_falls; lra).
    { simpl. lra. }
    assert (Hlog : 0 <= ln (1 / (τ * w))) by (apply log_inverse_nonnegative; lra).
    cbn [balanced_iterates]. destruct (errors (wrong L c) train) as [|m].
    { cbn [certainly map fold_left level]. pose proof (growth_at_least_one (S more)). nra. }
    pose proof (growth_at_least_one more) as Hgrowth. pose proof log_two_range.
    cbn [pow]. set (growth := (1 + 2 * ln 2) ^ more) in *.
    set (a := growth * (ln (1 / (τ * w)) + ln 2 + 2) - 2). set (b := growth * ln 2).
    assert (Ha : 0 <= a) by (unfold a; nra). assert (Hb : 0 <= b) by (unfold b; nra).
    eapply Rle_trans; [apply (balanced_rank_mean _ _ _ _ a b); auto; [lia | lra |]|].
    - intro i. apply uniform_nonnegative_bound; [pose proof (pos_INR i); nra|]. intro point.
      rewrite next_level_eq by lia. pose proof (balanced_charge_range n i w Hn Hw).
      eapply Rle_trans; [apply (IH _ _ _ (Rmin least (ts j * w))); [lia | lra |]|].
      + pose proof (balanced_charge_range n i (τ * w) Hn). lra.
      + rewrite <- Rmult_assoc, balanced_charge_log by (assumption || lra). unfold a, b. lra.
    - assert (b * ln (1 / (ts j * w)) <= b * ln (1 / (τ * w))).
      { apply Rmult_le_compat_l, log_inverse_falls; lra. }
      unfold a, b in *. lra.
  Qed.

  Lemma balanced_procedure_mean_log :
    balanced_procedure ts L n K train cap δ_o (fun run => ln (1 / least_level run))
    <= mean_log_bound cap τ δ_o.
  Proof.
    unfold balanced_procedure, mean_log_bound. rewrite first_level_eq.
    pose proof setting as (Hδ & Hτ & _).
    replace (2 / (τ * δ_o)) with (1 / (τ * (δ_o / 2))) by (field; lra).
    pose proof (weight_range O (δ_o / 2) ltac:(lia)).
    apply balanced_iterates_mean_log; [lia | lra | lra].
  Qed.
End Run.
