(** The paper's induction, repaired: it is on w_i = t_i ∏ q, the weight of the path that was taken, and not
    on μ′. If δ_j ≤ w_j δ_o/2 then the PUB at δ_j holds, so l̄ ≥ l, so R ≥ π, and the q charged is at most
    the true one. *)

Require Export Measure RankLaw S7_Invariant.

Section RankWeights.
  Context (n n' : nat) (Hn : (0 < n)%nat) (Hn' : (0 < n')%nat).

  Lemma test_share : 0 < INR n' / (INR n + INR n') < 1.
  Proof.
    apply lt_0_INR in Hn, Hn'.
    assert (INR n' / (INR n + INR n') * (INR n + INR n') = INR n') by (field; lra).
    nra.
  Qed.

  Lemma q_above_0 r : 0 < q n n' r.
  Proof.
    apply Rmult_lt_0_compat; [|apply pow_lt, test_share].
    apply lt_0_INR in Hn, Hn'; apply Rdiv_lt_0_compat; lra.
  Qed.

  Lemma later_rank_weighs_less r s : (r <= s)%nat -> q n n' s <= q n n' r.
  Proof.
    induction 1 as [|[|s] _ IH]; [lra|exact IH|].
    replace (q n n' (S (S s))) with (INR n' / (INR n + INR n') * q n n' (S s)).
    - pose proof test_share; pose proof (q_above_0 (S s)); nra.
    - unfold q; simpl; rewrite Nat.sub_0_r; ring.
  Qed.
End RankWeights.

Lemma precedence_is_proper {Z C} (train test : list Z) (M : C -> list C) π c :
  (0 < length train)%nat -> (0 < length test)%nat -> (forall c, map (π c) (M c) = seq 1 (length (M c))) ->
  proper_weights (by_precedence train test M π c).
Proof.
  intros Hn Hn' ranked; repeat split; simpl.
  - intro; left; apply t_above_0.
  - apply t_total.
  - intros; left; now apply q_above_0.
  - intro c'; rewrite <- sum_of_map, ranked, choice_weight_holds by easy.
    pose proof (pow_lt _ (length (M c')) (proj1 (test_share _ _ Hn Hn'))); lra.
Qed.

(** If the ghost gap is within g, then l̄ ≥ l. *)
Lemma l_bar_covers {Z} (wrong : Z -> bool) train test g : (0 < length test)%nat ->
  error_rate wrong test - error_rate wrong train <= g ->
  INR (errors wrong train) + INR (errors wrong test)
  <= l_bar (length train) (length test) (errors wrong train) g.
Proof.
  intros Hn' within; apply lt_0_INR in Hn'.
  replace (INR (errors wrong test)) with (INR (length test) * error_rate wrong test).
  - unfold l_bar; fold (error_rate wrong train); nra.
  - unfold error_rate; field; lra.
Qed.

Lemma level_within_path {Z C} (wrong : C -> Z -> bool) train test M π c R_ G δ_o μ μ' i :
  invariant_premises wrong train test M π c R_ G δ_o μ μ' i ->
  let A := by_precedence train test M π c in
  forall j, (j <= i)%nat -> exists path,
    In path (paths A j) /\ end_of A path = c j /\
    0 < level_at train test R_ δ_o j <= t j * product_of_q A path * δ_o / 2.
Proof.
  intros (Hn & Hn' & Hδ & monotone & ranked & Hμ & _ & steps) A.
  pose proof (precedence_is_proper train test M π c Hn Hn' ranked) as proper.
  induction j as [|j IH]; intro Hj.
  { exists []; simpl; unfold first_level.
    pose proof (t_above_0 O); repeat split; auto; nra. }
  destruct (IH ltac:(lia)) as (path & member & ends & level).
  destruct (steps j Hj) as [[alternative coupled] within].
  exists (c (S j) :: path); split; [apply longer_path; [easy|now rewrite ends]|]; split; [easy|].
  cbn [level_at product_of_q]; rewrite ends; set (δ_j := level_at _ _ _ _ j) in *.
  assert (rank : (π (c j) (c (S j)) <= R_ j)%nat).
  { apply coupled, l_bar_covers; [easy|].
    eapply Rle_trans; [exact within|].
    pose proof (path_below_mu A proper μ Hμ j path member) as below.
    rewrite ends in below; change (t_k A j) with (t j) in below.
    pose proof (mass_at_most_1 μ (c j) (eq_2_total_holds _ _ _ proper Hμ)).
    apply monotone; nra. }
  apply (later_rank_weighs_less _ _ Hn Hn') in rank.
  pose proof (q_above_0 _ _ Hn Hn' (R_ j)).
  pose proof (t_above_0 j).
  assert (0 < t (S j) / t j) by (apply Rdiv_lt_0_compat; apply t_above_0).
  unfold next_level; split; [apply Rmult_lt_0_compat; [now apply Rmult_lt_0_compat|easy]|].
  apply Rle_trans with (t (S j) / t j * q_c A (c j) (c (S j)) * (t j * product_of_q A path * δ_o / 2)).
  - apply Rmult_le_compat; [nra|lra| |easy].
    apply Rmult_le_compat_l; [lra|exact rank].
  - right; field; lra.
Qed.

Theorem invariant_holds : invariant.
Proof.
  intros Z C wrong train test M π c R_ G δ_o μ μ' i premises.
  destruct (level_within_path _ _ _ _ _ _ _ _ _ _ _ _ premises i (le_n i)) as (path & member & ends & level).
  destruct premises as (_ & _ & Hδ & _ & _ & _ & Hμ' & _).
  enough (t i * product_of_q (by_precedence train test M π c) path <= μ' (c i)) by nra.
  apply Hμ'; right; now exists i, path.
Qed.
