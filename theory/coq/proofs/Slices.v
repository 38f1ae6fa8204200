(** Given the rows outside a slice, and their places, those in it are independent draws from it. *)

Require Export Extension_Slices Ville.
Require Import Expectation.

Section OneSlice.
  Context {Z : Type} (D : Distribution Z) (slice : Z -> nat) (y : nat).
  Let inside x := ind (slice x =? y).
  Definition outside (z : list Z) := map (fun x => if slice x =? y then None else Some x) z.

  Lemma conditional_exists : exists Q, forall h,
    one_point D (fun x => inside x * h x) = one_point D inside * one_point Q h.
  Proof.
    assert (sign : forall x, 0 <= inside x * mass _ D x).
    { intro; apply Rmult_le_pos; [apply ind01|apply mass_nonnegative]. }
    pose proof (sum_pos (support _ D) _ sign : 0 <= one_point D inside).
    destruct (Req_dec (one_point D inside) 0) as [never|].
    - exists D; intro h; rewrite never, Rmult_0_l; unfold one_point in *.
      rewrite (sum_agree _ _ (fun _ => 0)), sum_const; [lra|]; intros x member.
      pose proof (member_below_sum _ _ x sign member); specialize (sign x).
      transitivity (h x * (inside x * mass _ D x)); [ring|replace (inside x * _) with 0 by lra; ring].
    - unshelve eexists (Build_Distribution Z (support _ D) (fun x => / one_point D inside * (inside x * mass _ D x)) _ _).
      + intro; apply Rmult_le_pos; [left; apply Rinv_0_lt_compat; lra|easy].
      + rewrite sum_mul; now apply Rinv_l.
      + intro h; set (all := one_point D inside) in *; unfold one_point; simpl.
        rewrite <- sum_mul; apply sum_agree; intros; now field.
  Qed.

  Lemma given_the_outside Q : (forall h, one_point D (fun x => inside x * h x) = one_point D inside * one_point Q h) ->
    forall n F, iid D n (fun z => F (outside z) (of_class slice y z))
              = iid D n (fun z => iid Q (length (of_class slice y z)) (F (outside z))).
  Proof.
    intro conditional; induction n as [|n IH]; intro F; [easy|]; cbn [iid draw certainly].
    set (A x := iid D n (fun z => iid Q (length (of_class slice y z)) (fun r => F (None :: outside z) (x :: r)))).
    set (B x := iid D n (fun z => iid Q (length (of_class slice y z)) (F (Some x :: outside z)))).
    transitivity (one_point D (fun x => inside x * A x + (1 - inside x) * B x)).
    { apply mean_ext; intro x; unfold inside; simpl; destruct (slice x =? y); simpl.
      - rewrite (IH (fun o r => F (None :: o) (x :: r))); fold (A x); lra.
      - rewrite (IH (fun o => F (Some x :: o))); fold (B x); lra. }
    transitivity (one_point D (fun x => one_point Q A * inside x + (1 - inside x) * B x)).
    { rewrite !mean_add, conditional, mean_mul; lra. }
    apply mean_ext; intro x; unfold inside; simpl; destruct (slice x =? y); simpl; [|fold (B x); lra].
    rewrite (ED_swap Q (iid D n)); fold A; change (one_point Q A * 1 + (1 - 1) * B x = one_point Q A); lra.
  Qed.

  Lemma within_a_slice : exists Q, (forall wrong, miss_rate D slice wrong y <= risk Q wrong) /\
    forall n bad level, (forall o u, Pr (iid Q u) (bad o) <= level o) ->
      Pr (iid D n) (fun z => bad (outside z) (of_class slice y z)) <= iid D n (fun z => level (outside z)).
  Proof.
    destruct conditional_exists as [Q conditional]; exists Q; split.
    - intro wrong; pose proof (risk01 Q wrong); unfold miss_rate, Pr.
      rewrite (mean_ext _ (fun x => inside x * ind (wrong x))), conditional.
      + rewrite (mean_ext (fun x => indicator (slice x = y)) inside) by (intro; apply indicator_reflect, Nat.eqb_spec).
        change (one_point Q _) with (risk Q wrong).
        destruct (Req_dec (one_point D inside) 0) as [->|]; [lra|right; now field].
      + intro x; unfold inside; destruct (Nat.eqb_spec (slice x) y), (wrong x); simpl;
          [rewrite indicator_true by easy|rewrite indicator_false by easy..]; lra.
    - intros n bad level each; unfold Pr; rewrite (given_the_outside Q conditional n (fun o r => indicator (bad o r))).
      apply mean_le; intro; apply each.
  Qed.
End OneSlice.

Lemma unseen_slice {Z} (D : Distribution Z) slice fault G y z ε :
  counted_bound G fault (of_class slice y z) ε < miss_rate D slice fault y -> In y (map slice z).
Proof.
  intro short; destruct (in_dec Nat.eq_dec y (map slice z)) as [|unseen]; [easy|exfalso].
  unfold counted_bound in short; rewrite rows_of_class, (proj1 (count_occ_not_In _ _ _) unseen) in short.
  pose proof (miss_rate_spec D slice fault y); unfold untouched_bound in short; simpl in short; lra.
Qed.

Theorem slices_holds : slices.
Proof.
  intros Z I D slice fault G μ n δ pubs weights Hδ; apply (union_of_shares D n μ); [easy..|]; intro c.
  pose proof (weight_at_most_1 μ c weights); assert (Hε : 0 <= μ c * δ <= 1) by nra.
  eapply Rle_trans; [|apply (all_classes_level D (slice c) (fault c) G pubs n _ Hε)].
  apply Pr_iid_le; intros z _ (C & y & many%le_INR & short); exists y; split; [easy|].
  pose proof (unseen_slice _ _ _ _ _ _ _ short) as seen; destruct in_dec; [|easy].
  eapply Rle_lt_trans; [|exact short]; apply bound_falls_with_level; [easy|]; fold (classes_seen (slice c) z).
  pose proof (equal_shares (μ c * δ) (length (classes_seen (slice c) z))); split; [|lra].
  apply Rmult_le_compat_l, Rinv_le_contravar; [easy| |easy].
  apply lt_0_INR; apply (nodup_In Nat.eq_dec) in seen; unfold classes_seen; destruct nodup; [easy|simpl; lia].
Qed.

(** * At any time: the share of y, by the order in which the slices appear *)

Fixpoint by_appearance (seen ls : list nat) (y : nat) : R :=
  match ls with
  | [] => 0
  | l :: ls => if in_dec Nat.eq_dec l seen then by_appearance seen ls y
               else t (length seen) * ind (l =? y) + by_appearance (l :: seen) ls y
  end.

Lemma step_weight_positive j : 0 < t j.
Proof. pose proof (pos_INR j); apply Rdiv_lt_0_compat; nra. Qed.

Lemma appearance_sign ls y : forall seen, 0 <= by_appearance seen ls y.
Proof.
  induction ls as [|l ls IH]; intro seen; simpl; [lra|]; destruct in_dec; [easy|].
  pose proof (step_weight_positive (length seen)); pose proof (ind01 (l =? y)); specialize (IH (l :: seen)); nra.
Qed.

Lemma appearance_total ys ls : NoDup ys -> forall seen, sum ys (by_appearance seen ls) <= 1 / (INR (length seen) + 1).
Proof.
  intro distinct; induction ls as [|l ls IH]; intro seen; pose proof (pos_INR (length seen)); simpl.
  { rewrite sum_const, Rmult_0_r; apply Rle_mult_inv_pos; lra. }
  destruct in_dec; [apply IH|]; rewrite sum_add, sum_mul; specialize (IH (l :: seen)).
  assert (sum ys (fun y => ind (l =? y)) <= 1).
  { clear - distinct; induction distinct as [|y ys new _ IH]; simpl; [lra|].
    destruct (Nat.eqb_spec l y) as [->|]; simpl; [|lra].
    rewrite (sum_agree _ _ (fun _ => 0)), sum_const; [lra|]; intros x ?; now destruct (Nat.eqb_spec y x) as [->|]. }
  pose proof (step_weight_positive (length seen)); cbn [length] in IH; rewrite S_INR in IH.
  replace (1 / _) with (t (length seen) + 1 / (INR (length seen) + 1 + 1)) by (unfold t; field; lra); nra.
Qed.

Lemma appearance_least all C y later : (length all <= C)%nat -> forall ls seen,
  NoDup seen -> incl seen all -> incl ls all -> In y ls -> ~ In y seen ->
  / (INR C * (INR C + 1)) <= by_appearance seen (ls ++ later) y.
Proof.
  intro many; induction ls as [|l ls IH]; intros seen distinct known; [easy|].
  intros [listed rest]%incl_cons_inv member new; simpl.
  destruct in_dec as [|fresh]; [apply IH; auto; now destruct member as [->|]|].
  assert (more : NoDup (l :: seen)) by (now constructor); pose proof (incl_cons listed known) as within.
  destruct (Nat.eqb_spec l y); simpl.
  - pose proof (appearance_sign (ls ++ later) y (l :: seen)); pose proof (pos_INR (length seen)).
    enough (/ (INR C * (INR C + 1)) <= t (length seen)) by lra.
    pose proof (le_INR _ _ (Nat.le_trans _ _ _ (NoDup_incl_length more within) many)) as few.
    cbn [length] in few; rewrite S_INR in few; unfold t, Rdiv; rewrite Rmult_1_l; apply Rinv_le_contravar; nra.
  - rewrite Rmult_0_r, Rplus_0_l; apply IH; auto; [now destruct member|now intros []].
Qed.

Theorem slices_anytime_holds : slices_anytime.
Proof.
  intros Z D slice fault G N δ anytime pubs Hδ; set (share ls y := δ * by_appearance [] ls y).
  assert (total : forall ls ys, NoDup ys -> sum ys (share ls) <= δ).
  { intros ls ys distinct; unfold share; rewrite sum_mul; pose proof (appearance_total ys ls distinct []).
    change (fun y => ?f y) with f; simpl in *; nra. }
  assert (proper : forall ls y, 0 <= share ls y <= 1).
  { intros ls y; specialize (total ls [y] ltac:(now repeat constructor)); simpl in total.
    pose proof (appearance_sign ls y []); unfold share in *; nra. }
  set (fails y ls rows := exists u, (u <= length rows)%nat /\
    counted_bound G fault (firstn u rows) (share ls y) < miss_rate D slice fault y).
  eapply Rle_trans; [|apply (weighted_union (iid D N) (fun _ => True)
    (fun y => iid D N (fun z => share (map slice z) y)) (fun y z => fails y (map slice z) (of_class slice y z)) δ)].
  - apply Pr_iid_le; intros z _ (n & C & y & _ & many & short); exists y; split; [easy|].
    pose proof (unseen_slice _ _ _ _ _ _ _ short) as seen.
    rewrite <- (firstn_skipn n z); unfold of_class; rewrite filter_app, map_app; fold (of_class slice y (firstn n z)).
    exists (length (of_class slice y (firstn n z)) + 0)%nat; split; [rewrite app_length; lia|].
    rewrite firstn_app_2, app_nil_r; eapply Rle_lt_trans; [|exact short].
    apply bound_falls_with_level; [easy|split; [|apply proper]]; apply Rmult_le_compat_l; [easy|].
    apply (appearance_least _ C y _ many); try easy; [constructor|]; intros l ?; now apply nodup_In.
  - apply finite_iid.
  - intros y _; destruct (within_a_slice D slice y) as (Q & above & given).
    set (read := map (fun o => match o with Some x => slice x | None => y end)).
    assert (same : forall z, map slice z = read (outside slice y z)).
    { intro z; unfold read, outside; rewrite map_map; apply map_ext; intro x; now destruct (Nat.eqb_spec (slice x) y). }
    eapply Rle_trans; [|eapply Rle_trans; [apply (given N (fun o => fails y (read o)) (fun o => share (read o) y))|]].
    + apply Pr_iid_le; intros z _; now rewrite same.
    + intros o u; specialize (proper (read o) y); specialize (above fault); pose proof (risk01 Q fault).
      destruct (Req_dec (share (read o) y) 0) as [none|].
      * rewrite (Pr_impossible (iid Q u)); [lra|]; intros rows (v & _ & short).
        unfold counted_bound, untouched_bound in short; destruct Nat.eq_dec; [lra|]; destruct Rle_dec; lra.
      * eapply Rle_trans; [|apply (anytime Z Q fault u); lra].
        apply Pr_iid_le; intros rows <- (v & ? & ?); exists v; split; [easy|lra].
    + apply mean_le; intro z; rewrite same; lra.
  - intros ys distinct _; rewrite <- (mean_sum (E:=iid D N) ys (fun z => share (map slice z))).
    apply mean_at_most; intro; now apply total.
Qed.

(** * A threshold: the rows that different thresholds miss are nested *)

Lemma fewer_errors {Z} (a b : Z -> bool) z : (forall x, a x = true -> b x = true) -> (errors a z <= errors b z)%nat.
Proof. intro H; induction z as [|x z IH]; simpl; [easy|]; specialize (H x); destruct (a x), (b x); lia. Qed.

Lemma order_statistic {Z} (Q : Distribution Z) score G u k ε : pass_the_exact_test G -> 0 <= ε <= 1 ->
  let missed T x := negb (reaches_threshold score T x) in
  Pr (iid Q u) (fun z => exists T, untouched_bound G u k ε < risk Q (missed T) /\ (errors (missed T) z <= k)%nat) <= ε.
Proof.
  intros exact Hε missed; apply nested_events; [easy| |].
  - intros S T _ _; destruct (Rle_lt_dec S T); [right|left]; intro z; apply Nat.le_trans, fewer_errors;
      intro x; unfold missed, reaches_threshold; do 2 destruct Rle_dec; easy || lra.
  - intros T short; pose proof (risk01 Q (missed T)); unfold untouched_bound in short.
    destruct Nat.eq_dec; [lra|]; destruct Rle_dec; [lra|]; unfold Rmin in short; destruct Rle_dec; [lra|].
    destruct (exact u k ε ltac:(lia) ltac:(lra)) as [|[sign tail]]; [lra|].
    unfold Pr; rewrite (cnt_binomial Q (missed T) u (fun m => indicator (m <= k)%nat)).
    eapply Rle_trans; [|exact tail]; fold (Pr (binomial u (risk Q (missed T))) (fun m => (m <= k)%nat)).
    rewrite !cdf_is_Pr; apply cdf_falls_with_p; lra.
Qed.

Theorem threshold_holds : threshold.
Proof.
  intros Z D class score T allowed G n ρ δ pubs exact Hρ Hδ; cbv zeta.
  apply Rle_trans with (ρ * δ + (1 - ρ) * δ); [|lra]; apply (Pr_either (iid D n)).
  - destruct (within_a_slice D class 1) as (Q & above & given); set (missed T x := negb (reaches_threshold score T x)).
    eapply Rle_trans; [|apply Req_le, (mean_const (E:=iid D n))].
    apply (given n (fun _ rows => (errors (missed (T rows)) rows <= allowed (length rows))%nat /\
      untouched_bound G (length rows) (allowed (length rows)) (ρ * δ) < miss_rate D class (missed (T rows)) 1)
      (fun _ => ρ * δ)).
    intros _ u; eapply Rle_trans; [|apply (order_statistic Q score G u (allowed u)); [easy|nra]].
    apply Pr_iid_le; intros rows <- [few short]; exists (T rows); split; [|easy].
    eapply Rlt_le_trans; [exact short|apply above].
  - destruct (within_a_slice D class 0) as (Q & above & given).
    set (read := flat_map (fun o => match o with Some x => of_class class 1 [x] | None => [] end)).
    assert (same : forall z, of_class class 1 z = read (outside class 0 z)).
    { induction z as [|x z IH]; simpl; [easy|]; rewrite IH.
      destruct (Nat.eqb_spec (class x) 0) as [->|]; [easy|now destruct (class x =? 1)]. }
    set (called o := reaches_threshold score (T (read o))).
    eapply Rle_trans; [|apply Req_le, (mean_const (E:=iid D n))].
    eapply Rle_trans; [|apply (given n (fun o rows => counted_bound G (called o) rows ((1 - ρ) * δ) < risk Q (called o))
      (fun _ => (1 - ρ) * δ)); intros; apply fixed_classifier_holds; [easy|nra..]].
    apply Pr_iid_le; intros z _; rewrite same; intro short; eapply Rlt_le_trans; [exact short|apply above].
Qed.
