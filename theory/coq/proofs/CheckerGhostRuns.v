(** An accepted ledger dominates an ideal run on the same draws. That run rounds nothing, and takes the least rank
    that any ledger could. So its levels are no lower and its bounds no higher, and Theorem 1 applies to it. *)

From Coq Require Import QArith Classical.
Require Export Ledger_Chance CheckerLedgers Theorem1 Fixed.
Require Import InvertedPubs.
Open Scope R_scope.

(** * Several runs on one sample *)

Lemma several_is_partial {A} (run : Law A) s : IsPartialLaw run -> IsPartialLaw (several s run).
Proof.
  intro partial; induction s; [apply certainly_is_partial|].
  do 2 (apply draw_is_partial; [easy|intro]); apply certainly_is_partial.
Qed.

Lemma some_run_fails {A} (run : Law A) (bad : A -> Prop) s : IsPartialLaw run ->
  Pr (several s run) (fun all => exists a, In a all /\ bad a) <= INR s * Pr run bad.
Proof.
  intro partial; induction s as [|s IH].
  { unfold Pr; simpl; rewrite indicator_false; [lra|now intros (? & [] & _)]. }
  pose proof (several_is_partial run s partial) as others. set (p := Pr (several s run) _) in IH.
  apply Rle_trans with (run (fun a => indicator (bad a) + p)).
  - unfold Pr; cbn [several draw certainly]; apply (part_le (E:=run)); intro first.
    eapply Rle_trans; [apply (part_union (E:=several s run) (fun all => exists a, In a (first :: all) /\ bad a)
                               (fun _ => bad first) (fun all => exists a, In a all /\ bad a))|].
    + intros all (a & [->|] & ?); eauto.
    + apply Rplus_le_compat_r, (part_at_most (E:=several s run)); [apply indicator01|intro; lra].
  - assert (0 <= p) by (apply (part_nonnegative (E:=several s run)); intro; apply indicator01).
    assert (run (fun _ => p) <= p) by (apply (part_at_most (E:=run)); intros; lra).
    rewrite (part_add (E:=run)), S_INR; unfold Pr in *; lra.
Qed.

Lemma runs_share_the_level {Z A} (D : Distribution Z) k n runs (run : list Z -> list Z -> Law A)
    bad (event : _ -> Prop) δ :
  0 <= δ -> (forall pilot train, IsPartialLaw (run pilot train)) ->
  (forall pilot train all, event (pilot, train, all) -> exists a, In a all /\ bad pilot train a) ->
  (forall pilot, (0 < runs)%nat ->
     iid D n (fun train => Pr (run pilot train) (bad pilot train)) <= δ / INR runs) ->
  Pr (pilot_rows_and_runs D k n runs run) event <= δ.
Proof.
  intros Hδ partial inside each. unfold Pr, pilot_rows_and_runs, fitting_and_counted; cbn [draw certainly].
  rewrite (exchangeable D (k + n) k n) by easy. apply mean_at_most; intro pilot; cbn [fst snd].
  apply Rle_trans with (iid D n (fun train => INR runs * Pr (run pilot train) (bad pilot train))).
  - apply mean_le; intro train. eapply Rle_trans; [|apply some_run_fails, partial].
    apply (part_Pr_le (HE:=several_is_partial _ runs (partial pilot train))), inside.
  - rewrite mean_mul. destruct runs; [simpl; lra|].
    eapply Rle_trans; [|apply (equal_shares δ (S runs) Hδ)].
    apply Rmult_le_compat_l; [apply pos_INR|apply each; lia].
Qed.

Lemma draws_are_partial {Z C} (L : Learner Z C) train U more :
  IsPartialLaw U -> forall c, IsPartialLaw (draws_from L train U more c).
Proof.
  intro partial; induction more; intro c; cbn [draws_from]; [|destruct errors]; try apply certainly_is_partial.
  apply draw_is_partial; [easy|intro]. apply draw_is_partial; [apply uniform_is_partial|intro].
  apply draw_is_partial; [easy|intro]. apply certainly_is_partial.
Qed.

(** * The ideal rank *)

Fixpoint least_up_to (M : nat) (P : nat -> Prop) : nat :=
  match M with
  | O => O
  | S M => if ClassicalDedekindReals.sig_not_dec (P O) then O else S (least_up_to M (fun r => P (S r)))
  end.

Lemma least_is_least M : forall (P : nat -> Prop) r, P r -> (least_up_to M P <= r)%nat.
Proof.
  induction M as [|M IH]; intros P r holds; simpl; [lia|]. destruct ClassicalDedekindReals.sig_not_dec; [lia|].
  destruct r; [easy|now apply le_n_S, IH].
Qed.

Lemma least_is_found M : forall P, least_up_to M P = M \/ P (least_up_to M P).
Proof.
  induction M as [|M IH]; intro P; simpl; [now left|].
  destruct ClassicalDedekindReals.sig_not_dec; [right; now apply NNPP|].
  destruct (IH (fun r => P (S r))); auto.
Qed.

(** Under either law, T̄(r) ≥ 1 − r·m/l̄. So a ledger's rank meets this condition. *)
Definition may_be_drawn (n' m : nat) (b u : R) (r : nat) : Prop :=
  forall k, INR k <= INR n' * b -> 1 - INR r * (INR m / INR (m + k)) <= u.

Definition ideal_rank (n' m : nat) (b u : R) : nat := least_up_to (m + n') (may_be_drawn n' m b u).

Lemma ideal_rank_is_late U n' m b : is_rounded_uniform U -> (0 < m)%nat ->
  ranks_late_enough n' m b (u <~ U ;; certainly (ideal_rank n' m b u)).
Proof.
  intros [partial rounded] some k r few allowed.
  change (Pr U (fun u => (ideal_rank n' m b u <= r)%nat) <= INR r * (INR m / INR (m + k))).
  assert (size : 0 < INR (m + k)) by (apply lt_0_INR; lia). pose proof (le_INR 1 m some) as one; simpl in one.
  assert (INR m / INR (m + k) * INR (m + k) = INR m) by (field; lra).
  assert (0 < INR m / INR (m + k)) by nra. pose proof (pos_INR r).
  destruct (Rle_lt_dec 1 (INR r * (INR m / INR (m + k)))); [eapply Rle_trans; [apply part_Pr_at_most_1|easy]|].
  eapply Rle_trans; [|eapply Rle_trans; [apply (rounded (1 - INR r * (INR m / INR (m + k)))); nra|lra]].
  apply part_Pr_le; intros u early. unfold ideal_rank in early.
  destruct (least_is_found (m + n') (may_be_drawn n' m b u)) as [last|found].
  - assert (INR (m + k) <= INR r) by (apply le_INR; lia). nra.
  - specialize (found k allowed). apply le_INR in early. nra.
Qed.

Lemma rank_weight_falls n n' r r' : (0 < n)%nat -> (0 < n')%nat -> (r <= r')%nat -> 0 < q n n' r' <= q n n' r.
Proof.
  intros Hn%lt_0_INR Hn'%lt_0_INR less; unfold q.
  assert (0 < INR n / (INR n + INR n')) by (apply Rdiv_lt_0_compat; lra).
  assert (INR n' / (INR n + INR n') = 1 - INR n / (INR n + INR n')) by (field; lra).
  set (x := INR n' / _) in *. assert (positive : 0 < x) by (apply Rdiv_lt_0_compat; lra).
  split; [auto using Rmult_lt_0_compat, pow_lt|apply Rmult_le_compat_l; [lra|]].
  assert (fewer : (r - 1 <= r' - 1)%nat) by lia.
  induction fewer as [|i]; [lra|simpl; pose proof (pow_lt x i positive); nra].
Qed.

(** * Domination *)

Section Domination.
  Context {Z C : Type} (D : Distribution Z) (L : Learner Z C) (U : Law R) (n n' : nat) (δ_o : R).
  Context (G : Gap) (test : GapTest) (drawn : nat -> R -> nat -> R -> Prop).
  Hypotheses (Hn : (0 < n)%nat) (Hn' : (0 < n')%nat) (Hδ : 0 < δ_o) (ideal_uniforms : is_rounded_uniform U).
  Hypotheses (has_level : is_wor_pub n n' G) (monotone : is_monotone G).
  Hypothesis covers : forall m δ gap, test m δ gap -> G m δ <= gap.
  Hypothesis late : forall m l r u, (0 < m)%nat -> INR m <= l -> drawn m l r u -> 1 - INR r * (INR m / l) <= u.

  Let δ_at (trail : Trail Z) := level_after n n' t δ_o trail.
  Let b train trail := let m := errors_after L train trail in INR m / INR n + G m (δ_at trail).
  Let rank train trail := ideal_rank n' (errors_after L train trail) (b train trail).
  Let ideal : Program Z :=
    {| test_bound := b;
       reported_bound := fun train trail => Rmin 1 (b train trail + 1 / INR n');
       law_of_rank := fun train trail => u <~ U ;; certainly (rank train trail u);
       stops_after := fun _ _ => false |}.

  Lemma ideal_run_is_sound more : is_sound_method D n δ_o (run_program L ideal more).
  Proof.
    apply (rounded_theorem_holds Z C L D n n' G t).
    { pose proof (paper_settings n n' δ_o Hn Hn' Hδ); unfold valid_settings in *; tauto. }
    intros train trail; split; [right|split; [apply Rle_refl|split]].
    - exists (δ_at trail); repeat split; try apply Rle_refl.
      apply Rmult_lt_0_compat; [apply Rmult_lt_0_compat; [lra|]|apply t_above_zero].
      induction trail as [|[r x] ? IH]; simpl; [lra|]; apply Rmult_lt_0_compat; [|exact IH].
      now apply (rank_weight_falls n n' r r).
    - apply draw_is_partial; [apply ideal_uniforms|intro; apply certainly_is_partial].
    - now apply ideal_rank_is_late.
  Qed.

  Definition misleads_from train trail draws : Prop :=
    exists δ_j steps kept, δ_j <= δ_at trail /\
      ghost_ledger_from n n' test drawn (length trail) δ_j steps kept /\
      is_false_ledger D L train (state_after L trail) draws steps kept.

  Lemma line_dominates train trail δ_j line rate : δ_j <= δ_at trail ->
    line_errors line = errors_after L train trail -> ghost_line n n' test δ_j line rate ->
    0 < δ_j /\ b train trail <= rate /\ reported_bound ideal train trail <= Q2R (line_bound line).
  Proof.
    intros lower count [[paid passes] lifted]. pose proof (exp_pos (- Q2R (line_L line))).
    specialize (passes (δ_at trail) ltac:(lra)). apply covers in passes. rewrite count in passes.
    assert (b train trail <= rate) by (unfold b; cbv zeta; lra). repeat split; [lra..|].
    eapply Rle_trans; [|exact lifted]. apply Rle_min_compat_l. unfold output; lra.
  Qed.

  Lemma one_step train trail draws : misleads_from train trail draws ->
    reported_bound ideal train trail < risk D (wrong L (state_after L trail)) \/
    match draws with
    | [] => False
    | (u, point) :: later => misleads_from train ((rank train trail u, point) :: trail) later
    end.
  Proof.
    intros (δ_j & [|[line move] steps] & kept & lower & ledger & recorded).
    { assert (is_false_line D (wrong L (state_after L trail)) train kept) as [count short] by now destruct draws.
      destruct ledger as [rate ledger]. apply (line_dominates train trail) in ledger; [left; lra|easy..]. }
    destruct draws as [|[u point] later]; [easy|right].
    destruct ledger as [(rate & Hline & some & sign & enough & _ & inverted) rest], recorded as (count & <- & recorded).
    apply (line_dominates train trail) in Hline as (positive & above & _); [|easy..].
    assert (earlier : (rank train trail (Q2R (move_uniform move)) <= move_rank move)%nat).
    { apply least_is_least; intros k allowed. unfold errors_after; rewrite <- count.
      pose proof (pos_INR n'); pose proof (pos_INR (move_rank move)). apply late in inverted; [|easy|nra].
      pose proof (hit_chance_le _ k (Q2R (move_l_bar move)) some ltac:(rewrite plus_INR; nra)). nra. }
    eexists _, steps, kept; split; [|split; [exact rest|exact recorded]].
    apply (rank_weight_falls n n' _ _ Hn Hn') in earlier. set (r := rank _ _ _) in *.
    pose proof (t_above_zero (length trail)); pose proof (t_above_zero (S (length trail))).
    replace (δ_at (_ :: _)) with (next_level (t (length trail)) (t (S (length trail))) (q n n' r) (δ_at trail))
      by (unfold δ_at, level_after, next_level; cbn [length rank_weights]; field; lra).
    unfold next_level; rewrite !Rmult_assoc. apply Rmult_le_compat_l; [left; now apply Rdiv_lt_0_compat|nra].
  Qed.

  Lemma draws_le_reports train more : forall trail f g,
    (forall draws reports, (misleads_from train trail draws -> some_report_fails D reports) -> f draws <= g reports) ->
    draws_from L train U more (state_after L trail) f <= reports_from L ideal more trail train g.
  Proof.
    destruct ideal_uniforms as [partial _].
    induction more as [|more IH]; intros trail f g H; cbn [draws_from reports_from]; [|destruct errors].
    1, 2: apply H; intros [short|[]]%one_step; eexists _, _; split; [now left|exact short].
    cbn [ideal stops_after law_of_rank draw certainly].
    apply (part_le (E:=U)); intro u; apply part_le; intro point.
    apply (IH ((rank train trail u, point) :: trail)); intros later reports follows.
    apply H; intros [short|(c & B & ? & ?)%follows]%one_step.
    - eexists _, _; split; [now left|exact short].
    - exists c, B; split; [now right|easy].
  Qed.

  Lemma one_run_seldom_misleads more :
    iid D n (fun train => Pr (draws_from L train U more (start L)) (fun draws => exists steps kept,
      ghost_ledger_from n n' test drawn 0 (first_level (t 0) δ_o) steps kept /\
      is_false_ledger D L train (start L) draws steps kept)) <= δ_o.
  Proof.
    eapply Rle_trans; [|apply (ideal_run_is_sound more)]. unfold Pr, draw; apply mean_le; intro train.
    apply (draws_le_reports train more []); intros draws reports follows.
    apply indicator_le; intros (steps & kept & both); apply follows.
    eexists _, steps, kept; split; [|exact both]. unfold δ_at, level_after, first_level; simpl; lra.
  Qed.
End Domination.

Lemma sound_checkers_seldom_mislead (check : Checker) (test : nat -> nat -> GapTest) drawn :
  (forall n n' δ runs steps kept,
     check n n' δ runs steps kept = true -> ghost_ledger n n' (test n n') drawn δ runs steps kept) ->
  (forall n n', (0 < n)%nat -> (0 < n')%nat -> exists G,
     is_wor_pub n n' G /\ is_monotone G /\ forall m δ gap, test n n' m δ gap -> G m δ <= gap) ->
  (forall m l r u, (0 < m)%nat -> INR m <= l -> drawn m l r u -> 1 - INR r * (INR m / l) <= u) ->
  seldom_misleads check.
Proof.
  intros sound pub late Z C D L U k n n' δ runs more Hn Hn' Hδ uniforms.
  destruct (pub n n' Hn Hn') as (G & level & monotone & covers).
  apply runs_share_the_level with (bad := fun pilot train draws => exists steps kept,
    ghost_ledger n n' (test n n') drawn δ runs steps kept /\
    is_false_ledger D (L pilot) train (start (L pilot)) draws steps kept).
  - lra.
  - intros; apply draws_are_partial, uniforms.
  - intros pilot train all (steps & kept & ?%sound & draws & ? & ?); eauto 6.
  - intros pilot some%lt_0_INR. apply (one_run_seldom_misleads D (L pilot) U n n' _ G); auto using Rdiv_lt_0_compat.
Qed.

Lemma geometric_drawn_late m l r u :
  (0 < m)%nat -> INR m <= l -> geometric_drawn m l r u -> 1 - INR r * (INR m / l) <= u.
Proof.
  intros some large; apply Rle_trans. induction r as [|r IH]; [unfold geometric_survival; simpl; lra|].
  pose proof (geometric_survival_step m l r some large); rewrite S_INR; lra.
Qed.

Lemma exactly_drawn_late m l r u :
  (0 < m)%nat -> INR m <= l -> exactly_drawn m l r u -> 1 - INR r * (INR m / l) <= u.
Proof.
  intros some _ (k & -> & below); revert below; apply Rle_trans. induction r as [|r IH]; [simpl; lra|].
  pose proof (exact_survival_step m k r some); rewrite S_INR; lra.
Qed.

Lemma exact_tail_is_a_pub n n' : (0 < n)%nat -> (0 < n')%nat -> exists G,
  is_wor_pub n n' G /\ is_monotone G /\ forall m δ gap, hypergeometric_test n n' m δ gap -> G m δ <= gap.
Proof.
  intros Hn Hn'; destruct (pub_hypergeometric_holds n n' Hn Hn') as (G & infimum & ? & ?).
  exists G; do 2 (split; [easy|]); intros m δ; apply infimum.
Qed.

Theorem paper_accepted_holds : paper_accepted.
Proof.
  apply (sound_checkers_seldom_mislead _ wor_test _ paper_checker_holds); [|exact geometric_drawn_late].
  intros n n' Hn Hn'; exists (G_WOR n n').
  destruct (paper_settings n n' 1 Hn Hn' Rlt_0_1) as (_ & _ & _ & ? & ? & _); auto.
Qed.

Theorem exact_accepted_holds : exact_accepted.
Proof. exact (sound_checkers_seldom_mislead _ _ _ exact_checker_holds exact_tail_is_a_pub exactly_drawn_late). Qed.

Theorem confirmed_accepted_holds : confirmed_accepted.
Proof.
  exact (sound_checkers_seldom_mislead _ _ _ confirmed_checker_holds exact_tail_is_a_pub geometric_drawn_late).
Qed.

Theorem truncated_is_rounded_holds : truncated_is_rounded.
Proof.
  intro W; split; [apply draw_is_partial; [apply uniform_is_partial|intro; apply certainly_is_partial]|].
  intros x range. unfold Pr, truncated_uniform, uniform; cbn [draw certainly]. rewrite seq_length.
  destruct (Nat.eq_dec W 0) as [->|]; [simpl; lra|]. assert (0 < INR W) by (apply lt_0_INR; lia).
  assert (count : forall j, sum (seq 0 j) (fun i => indicator (x <= INR i / INR W)) <= Rmax 0 (INR j - x * INR W)).
  { induction j as [|j IH]; [apply Rmax_l|]. rewrite seq_S, sum_of_app, S_INR; cbn [sum plus].
    assert (INR j / INR W * INR W = INR j) by (field; lra).
    destruct (Rle_lt_dec x (INR j / INR W)); [rewrite indicator_true by easy|rewrite indicator_false by lra];
      revert IH; unfold Rmax; do 2 destruct Rle_dec; nra. }
  specialize (count W); rewrite Rmax_right in count by nra.
  apply Rmult_le_reg_r with (INR W); [easy|]. unfold Rdiv at 1; rewrite Rmult_assoc, Rinv_l; lra.
Qed.
