(** The heart of Theorem 1: for a fixed z that is split at random, some b_j fails with probability at most
    δ_o/2.

    The potential Φ adds up the failures of the PUB over every path through the mistakes in z, and over all
    ranks up to N. Its weights do not involve the split, so its mean is at most δ_o/2 ([potential_mean]). And
    for each split it is at least the probability that the real run has a b_j that fails
    ([potential_dominates]). *)

Require Export PartialLaws.

(** Abel summation. If φ ≥ 0 does not rise and P(R ≤ r) ≤ r·a, then E φ(R) ≤ a·(φ(1) + … + φ(N)) once N·a ≥
    1. *)
Lemma abel_summation (E : Law nat) {HE : IsPartialLaw E} a φ N : 1 <= INR N * a ->
  (forall r, Pr E (fun x => (x <= r)%nat) <= INR r * a) ->
  (forall r, 0 <= φ r) -> (forall r s, (r <= s)%nat -> φ s <= φ r) ->
  E φ <= a * sum_below N (fun i => φ (S i)).
Proof.
  intros HN late positive falls.
  assert (cut : forall k,
    E (fun x => φ (min x k) - φ k) <= a * (sum_below k (fun i => φ (S i)) - INR k * φ k)).
  { induction k as [|k IH]; [apply part_at_most; [|intro; rewrite Nat.min_0_r]; simpl; lra|].
    rewrite (part_ext _ (fun x => φ (min x k) - φ k + (φ k - φ (S k)) * indicator (x <= k)%nat)).
    - rewrite part_add, part_mul, S_INR; cbn [sum_below].
      specialize (late k); specialize (falls k (S k) ltac:(lia)); unfold Pr in late; nra.
    - intro x; destruct (le_lt_dec x k).
      + rewrite !Nat.min_l, indicator_true by lia; lra.
      + rewrite !Nat.min_r, indicator_false by lia; lra. }
  apply Rle_trans with (E (fun x => φ (min x N) - φ N + φ N)).
  { apply part_le; intro x; specialize (falls (min x N) x ltac:(lia)); lra. }
  rewrite part_add, (part_const (φ N)).
  specialize (cut N); specialize (positive N); pose proof part_total; nra.
Qed.

(** * The weights q *)
Section RankWeights.
  Variables n n' : nat.
  Hypothesis n_positive : (0 < n)%nat.

  Let miss := INR n' / (INR n + INR n').

  Lemma q_as_power : 0 <= miss < 1 /\ forall r, q n n' r = (1 - miss) * miss ^ (r - 1).
  Proof.
    pose proof (lt_0_INR _ n_positive); pose proof (pos_INR n').
    assert (miss * (INR n + INR n') = INR n') by (unfold miss; field; lra).
    split; [nra|intro; unfold q, miss; f_equal; field; lra].
  Qed.

  Lemma q_at_least_0 r : 0 <= q n n' r.
  Proof. destruct q_as_power as [? ->]; apply Rmult_le_pos; [|apply pow_le]; lra. Qed.

  Lemma q_does_not_rise r s : (r <= s)%nat -> q n n' s <= q n n' r.
  Proof.
    destruct q_as_power as [range power]; intro H; rewrite !power.
    apply Rmult_le_compat_l; [lra|].
    assert (H' : (r - 1 <= s - 1)%nat) by lia.
    induction H' as [|k _ IH]; [lra|].
    pose proof (pow_le miss k ltac:(lra)); simpl; nra.
  Qed.

  Lemma q_partial_sums N : sum_below N (fun i => q n n' (S i)) <= 1.
  Proof.
    destruct q_as_power as [range power].
    enough (sum_below N (fun i => q n n' (S i)) = 1 - miss ^ N) by (pose proof (pow_le miss N); lra).
    induction N as [|N IH]; cbn [sum_below]; [simpl; lra|].
    rewrite IH, power; simpl; rewrite Nat.sub_0_r; lra.
  Qed.

  Lemma rank_weights_at_least_0 {Z} (trail : Trail Z) : 0 <= rank_weights n n' trail.
  Proof. induction trail as [|[r x] ? IH]; simpl; [lra|auto using Rmult_le_pos, q_at_least_0]. Qed.
End RankWeights.

(** * The mistakes in the parts of a split *)
Lemma mistakes_length {Z} (c : Z -> bool) z : length (filter c z) = errors c z.
Proof. induction z as [|x z IH]; simpl; [|destruct (c x); simpl]; congruence. Qed.

Lemma parts_mistakes {Z} (c : Z -> bool) z train test f : parts z train test ->
  sum (filter c z) f = sum (filter c train) f + sum (filter c test) f.
Proof.
  assert (H : forall l, sum (filter c l) f = sum l (fun x => if c x then f x else 0)).
  { induction l as [|x l IH]; simpl; [|destruct (c x); simpl]; lra. }
  intro P; rewrite !H; apply P.
Qed.

Lemma parts_error_counts {Z} (c : Z -> bool) z train test : parts z train test ->
  errors c z = (errors c train + errors c test)%nat.
Proof.
  intro P; apply (parts_mistakes c _ _ _ (fun _ => 1)) in P.
  rewrite !sum_const, !mistakes_length in P.
  apply INR_eq; rewrite plus_INR; lra.
Qed.

(** A given mistake is drawn with the chance 1/m. The factor m/l turns that into 1/l, whatever the split. *)
Lemma uniform_mistake_le {Z} (c : Z -> bool) z train test f :
  parts z train test -> (0 < errors c train)%nat -> (forall x, 0 <= f x) ->
  INR (errors c train) / INR (errors c z) * uniform (filter c train) f <= uniform (filter c z) f.
Proof.
  intros P some%lt_0_INR positive; unfold uniform.
  rewrite !mistakes_length, (parts_mistakes c z train test f P).
  pose proof (sum_pos (filter c test) f positive); pose proof (inv_pos (errors c z)).
  unfold Rdiv; set (a := / INR (errors c z)) in *.
  replace (_ * a * _) with (sum (filter c train) f * a) by (field; lra).
  nra.
Qed.

(** * The potential *)
Section Potential.
  Context {Z C : Type} (L : Learner Z C) (n n' : nat) (G : Gap) (t : nat -> R) (δ_o : R) (z : list Z).
  Hypotheses (settings : valid_settings n n' G t δ_o) (size : length z = (n + n')%nat).

  Let n_positive : (0 < n)%nat := proj1 settings.

  (** The PUB of c fails at some level up to δ. Put so, the event plainly grows with δ, and is empty at δ =
      0. *)
  Definition pub_fails (c : Z -> bool) (δ : R) (s : list Z * list Z) : Prop :=
    exists δ', 0 < δ' <= δ /\ G (errors c (fst s)) δ' < error_rate c (snd s) - error_rate c (fst s).

  Lemma pub_fails_level c δ : 0 <= δ -> Pr (random_split z n) (pub_fails c δ) <= δ.
  Proof.
    pose proof settings as (_ & _ & _ & has_level & monotone & _).
    pose proof (law_is_partial _ (Ex_split z n)).
    intros [positive| <-]; [|right; apply part_never; intros s (δ' & ? & _); lra].
    destruct (Rle_lt_dec δ 1) as [small|]; [|pose proof (part_Pr_at_most_1 (pub_fails c δ)); lra].
    eapply Rle_trans; [|apply (has_level Z z c δ size); lra].
    apply part_Pr_le; intros [train test] (δ' & below & fails); simpl in fails.
    specialize (monotone (errors c train) δ' δ below small); lra.
  Qed.

  (** Φ_j(c, w), with [more] iterates to go. w is δ_o/2 times the weights of the ranks so far. *)
  Fixpoint Φ (s : list Z * list Z) (more j : nat) (c : C) (w : R) : R :=
    match more with
    | O => 0
    | S more =>
        indicator (pub_fails (wrong L c) (w * t j) s) +
        uniform (filter (wrong L c) z) (fun x =>
          sum_below (length z) (fun i => Φ s more (S j) (update L c x) (w * q n n' (S i))))
    end.

  Lemma potential_nonnegative s more : forall j c w, 0 <= Φ s more j c w.
  Proof.
    induction more; intros; cbn [Φ]; [lra|].
    apply Rplus_le_le_0_compat; [apply indicator01|].
    apply part_nonnegative; intro; now apply sumn_pos.
  Qed.

  Lemma potential_rises s more : forall j c w w', w <= w' -> Φ s more j c w <= Φ s more j c w'.
  Proof.
    pose proof settings as (_ & _ & _ & _ & _ & t_positive & _).
    induction more as [|more IH]; intros j c w w' H; cbn [Φ]; [lra|].
    apply Rplus_le_compat.
    - apply indicator_le; intros (δ' & below & fails).
      exists δ'; specialize (t_positive j); split; [nra|exact fails].
    - apply part_le; intro; apply sumn_le; intros i _.
      apply IH, Rmult_le_compat_r; auto using q_at_least_0.
  Qed.

  (** By linearity, the level of the PUB, and Σ q ≤ 1. *)
  Lemma potential_mean more : forall j c w, 0 <= w ->
    random_split z n (fun s => Φ s more j c w) <= w * (1 - sum_below j t).
  Proof.
    pose proof settings as (_ & _ & _ & _ & _ & t_positive & t_sum).
    induction more as [|more IH]; intros j c w Hw; cbn [Φ].
    { rewrite mean_const; specialize (t_sum j); nra. }
    set (rest := w * (1 - sum_below (S j) t)).
    assert (0 <= rest) by (specialize (t_sum (S j)); unfold rest; nra).
    replace (w * (1 - sum_below j t)) with (w * t j + rest) by (unfold rest; simpl; lra).
    rewrite mean_add, (uniform_swap (random_split z n)).
    apply Rplus_le_compat; [apply pub_fails_level; auto using Rmult_le_pos|].
    apply part_at_most; [assumption|intro x].
    rewrite mean_sum_below.
    apply Rle_trans with (sum_below (length z) (fun i => rest * q n n' (S i))).
    - apply sumn_le; intros i _.
      eapply Rle_trans; [apply IH; auto using Rmult_le_pos, q_at_least_0|unfold rest; lra].
    - rewrite sumn_mul; pose proof (q_partial_sums n n' n_positive (length z)); nra.
  Qed.

  (** One step of the real run, when the law of its rank is right for the true number of test errors. *)
  Lemma potential_step train test more j c w (law : Law nat) {HL : IsPartialLaw law} :
    let m := errors (wrong L c) train in
    parts z train test -> (0 < m)%nat -> 0 <= w ->
    (forall r, Pr law (fun x => (x <= r)%nat) <= INR r * (INR m / INR (errors (wrong L c) z))) ->
    law (fun r => uniform (filter (wrong L c) train) (fun x =>
      Φ (train, test) more (S j) (update L c x) (w * q n n' r))) <= Φ (train, test) (S more) j c w.
  Proof.
    intros m P some Hw late.
    eapply Rle_trans;
      [apply (abel_summation law (INR m / INR (errors (wrong L c) z))) with (N := length z)|].
    - pose proof (parts_error_counts (wrong L c) _ _ _ P) as counts; fold m in counts.
      set (l := errors (wrong L c) z) in *.
      assert (1 <= INR m) by (apply (le_INR 1); lia).
      assert (0 < INR l <= INR (length z)) by (split; [apply lt_0_INR; lia|apply le_INR, cnt_len]).
      assert (INR l * (INR m / INR l) = INR m) by (field; lra).
      nra.
    - exact late.
    - intro; apply part_nonnegative; intro; apply potential_nonnegative.
    - intros r s H; apply part_le; intro.
      apply potential_rises, Rmult_le_compat_l; auto using q_does_not_rise.
    - cbn [Φ]; rewrite <- part_sum_below.
      eapply Rle_trans; [apply (uniform_mistake_le _ z train test); auto|].
      + intro; apply sumn_pos; intro; apply potential_nonnegative.
      + pose proof (indicator01 (pub_fails (wrong L c) (w * t j) (train, test))); lra.
  Qed.

  (** * The real run *)
  Variable P : Program Z.
  Hypothesis safe : rounds_safely L n n' G t δ_o (ranks_late_enough n') P.

  Lemma reports_are_partial train more : forall trail, IsPartialLaw (reports_from L P more trail train).
  Proof using safe.
    clear - safe.
    induction more as [|more IH]; intro trail; cbn [reports_from]; [apply certainly_is_partial|].
    destruct (safe train trail) as (_ & _ & ranks); unfold errors_after in ranks.
    destruct (errors _ train); [|destruct stops_after]; try apply certainly_is_partial.
    apply draw_is_partial; [apply ranks; lia|intro r].
    apply draw_is_partial; [apply uniform_is_partial|intro x].
    apply draw_is_partial; [apply IH|intro; apply certainly_is_partial].
  Qed.

  (** Where the PUB holds at δ_j, b_j bounds the error rate on the test set, however it was rounded. *)
  Lemma test_bound_holds train test trail : let c := wrong L (state_after L trail) in
    length train = n -> length test = n' -> ~ pub_fails c (level_after n n' t δ_o trail) (train, test) ->
    INR (errors c test) <= INR n' * test_bound P train trail.
  Proof.
    intros c train_size test_size holds.
    assert (0 < INR n') by apply lt_0_INR, settings.
    destruct (safe train trail) as ([large|(δ & below & covers)] & _).
    - pose proof (le_INR _ _ (cnt_len c test)) as few; rewrite test_size in few; nra.
    - apply Rnot_lt_le; intro fails; apply holds; exists δ; split; [exact below|].
      unfold error_rate; cbn [fst snd]; rewrite train_size, test_size.
      assert (INR n' * (INR (errors c test) / INR n') = INR (errors c test)) by (field; lra).
      unfold errors_after in covers; fold c in covers; nra.
  Qed.

  (** The reports that are looked at: any that are not clipped. *)
  Variable counted : R -> Prop.
  Hypothesis counted_not_clipped : forall train trail,
    counted (reported_bound P train trail) ->
    test_bound P train trail + 1 / INR n' <= reported_bound P train trail.

  Definition counted_test_fails (test : list Z) (reports : Reports Z) : Prop :=
    exists c B, In (c, B) reports /\ counted B /\ B - 1 / INR n' < error_rate c test.

  (** If the PUB fails here then Φ ≥ 1. Otherwise b_j holds, so l̄ ≥ l, and [potential_step] applies. *)
  Lemma potential_dominates train test : parts z train test -> length train = n -> length test = n' ->
    forall more trail,
      Pr (reports_from L P more trail train) (counted_test_fails test) <=
      Φ (train, test) (S more) (length trail) (state_after L trail) (δ_o / 2 * rank_weights n n' trail).
  Proof.
    intros split train_size test_size more.
    induction more as [more IH] using lt_wf_ind; intro trail.
    set (c := wrong L (state_after L trail)).
    destruct (Classical_Prop.classic (pub_fails c (level_after n n' t δ_o trail) (train, test))) as
      [fails|holds].
    { eapply Rle_trans; [apply (part_Pr_at_most_1 (HE:=reports_are_partial train more trail))|].
      cbn [Φ]; rewrite indicator_true by exact fails.
      rewrite <- (Rplus_0_r 1) at 1.
      apply Rplus_le_compat_l, part_nonnegative; intro.
      apply sumn_pos; intro; apply potential_nonnegative. }
    apply test_bound_holds in holds; [fold c in holds|assumption..].
    assert (skip : forall later,
      counted_test_fails test ((c, reported_bound P train trail) :: later) -> counted_test_fails test later).
    { intros later (c' & B & [[= <- <-]|inside] & looked_at & fails); [exfalso|now exists c', B].
      apply counted_not_clipped in looked_at.
      assert (0 < INR n') by apply lt_0_INR, settings.
      assert (INR n' * error_rate c test = INR (errors c test))
        by (unfold error_rate; rewrite test_size; field; lra).
      nra. }
    set (bound := Φ _ _ _ _ _).
    assert (stop : Pr (certainly [(c, reported_bound P train trail)]) (counted_test_fails test) <= bound).
    { unfold Pr, certainly; rewrite indicator_false; [apply potential_nonnegative|].
      now intros (? & ? & [] & _)%skip. }
    destruct more as [|more]; [exact stop|]; cbn [reports_from]; fold c.
    destruct (errors c train) eqn:count; [|destruct stops_after]; try exact stop.
    destruct (safe train trail) as (_ & _ & [is_law late]); [unfold errors_after; fold c; lia|].
    eapply Rle_trans; [|apply (potential_step train test (S more)) with (1 := is_law) (2 := split)]; fold c.
    - unfold Pr; cbn [draw certainly].
      apply part_le; intro r; apply part_le; intro x.
      rewrite Rmult_assoc, (Rmult_comm _ (q n n' r)).
      eapply Rle_trans; [|apply (IH more ltac:(lia) ((r, x) :: trail))].
      apply (part_le (IsPartialLaw:=reports_are_partial _ _ _)); intro; apply indicator_le, skip.
    - lia.
    - apply Rmult_le_pos; [pose proof settings as (_ & _ & ? & _); lra|now apply rank_weights_at_least_0].
    - intro r; rewrite (parts_error_counts c _ _ _ split).
      apply late; [rewrite <- test_size; apply cnt_len|exact holds].
  Qed.

  Theorem test_bounds_hold_given_z max_steps :
    random_split z n (fun s => Pr (run_program L P max_steps (fst s)) (counted_test_fails (snd s))) <=
      δ_o / 2.
  Proof.
    apply Rle_trans with (random_split z n (fun s => Φ s (S max_steps) 0 (start L) (δ_o / 2 * 1))).
    - apply (split_le_sized z n n'); [exact size|]; intros train test split train_size test_size.
      apply (potential_dominates train test split train_size test_size max_steps []).
    - pose proof settings as (_ & _ & ? & _).
      eapply Rle_trans; [apply potential_mean|simpl]; lra.
  Qed.
End Potential.
