(** The checker is sound. Along a ledger, its cost stays an upper bound on 1/δ_j. *)

From Coq Require Import QArith Qreals.
Require Export CheckerPUBs.
Open Scope R_scope.

Definition is_cost (cost : Upper) (δ : R) : Prop := 0 < δ /\ bounds_above cost (/ δ).

Lemma cost_paid cost δ L : is_cost cost δ -> times_exp_below_one cost (- L) = true -> exp (- Q2R L) <= δ.
Proof.
  intros [Hδ above] test. apply (times_exp_sound _ _ _ above) in test.
  rewrite Q2R_opp, Ropp_involutive in test. rewrite exp_Ropp, <- (Rinv_inv δ).
  apply Rinv_le_contravar; [now apply Rinv_0_lt_compat|lra].
Qed.

Lemma Q2R_over_t j : Q2R (over_t j) = / t j.
Proof. unfold over_t, t. to_reals. pose proof (pos_INR j). field; lra. Qed.

Lemma t_above_zero j : 0 < t j.
Proof. pose proof (pos_INR j). apply Rdiv_lt_0_compat; nra. Qed.

(** * `untouched` and `binned` *)

Lemma direct_line_sound size n cost δ line : (n <= size)%nat -> is_cost cost δ ->
  check_direct_line (factorials_to size) n cost line = true ->
  line_covers n (binomial_test n) δ line (Q2R (line_bound line)).
Proof.
  intros Hn Hcost [paid tail]%andb_prop. split; [now apply (cost_paid cost)|].
  intro level. now apply (check_binomial_sound size).
Qed.

Lemma untouched_from_sound n δ lines : 0 < Q2R δ -> forall first j u line,
  check_untouched_from (factorials_to n) n δ first lines = true -> nth_error lines j = Some (u, line) ->
  line_covers u (binomial_test u) (t (first + j) * Q2R δ) line (Q2R (line_bound line)).
Proof.
  intro Hδ. induction lines as [|[rows head] later IH]; intros first j u line; [now destruct j|].
  cbn [check_untouched_from]. destruct (_ && _) eqn:test; [|easy]. intros rest found.
  destruct j as [|j]; [|rewrite <- Nat.add_succ_comm; now apply IH].
  injection found as -> ->. apply andb_prop in test as [Hu%Nat.leb_le test]. rewrite Nat.add_0_r.
  eapply direct_line_sound; [exact Hu| |exact test].
  split; [apply Rmult_lt_0_compat; [apply t_above_zero|easy]|].
  eapply above_equal; [apply above_rational|]. to_reals. now rewrite Q2R_over_t, Rinv_mult.
Qed.

Theorem untouched_checker_holds : untouched_checker.
Proof.
  intros n δ runs lines [Hδ%Q_below_real test]%andb_prop j u line found.
  rewrite Q2R_integer in Hδ. generalize (untouched_from_sound _ _ _ Hδ _ _ _ _ test found). now to_reals.
Qed.

Lemma cost_of_splits d cuts frame δ :
  is_cost frame δ -> forallb (fun k => (0 <? d) && (0 <? k)) cuts = true ->
  is_cost (fold_right (fun k cost => up_scale cost (whole d * whole k)) frame cuts)
          (δ * fold_right (fun k product => binned_split d k * product) 1 cuts).
Proof.
  intro H. induction cuts as [|k cuts IH]; cbn [fold_right forallb].
  - now rewrite Rmult_1_r.
  - intros [[Hd%Nat.ltb_lt%lt_0_INR Hk%Nat.ltb_lt%lt_0_INR]%andb_prop [positive above]%IH]%andb_prop.
    set (later := fold_right _ 1 cuts) in *. unfold binned_split.
    replace (δ * (_ * later)) with (δ * later / (INR d * INR k)) by (field; lra).
    split; [apply Rdiv_lt_0_compat; [easy|nra]|].
    eapply above_equal; [apply above_scale, above|]. to_reals. rewrite Rinv_div. apply Rmult_comm.
Qed.

Theorem binned_checker_holds : binned_checker.
Proof.
  intros n δ classes d cuts line [[[Hδ Hclasses]%andb_prop Hcuts]%andb_prop test]%andb_prop.
  read_test Hδ. read_test Hclasses. unfold binned_ledger, binned_weight, frame_weight.
  set (s := length cuts) in *. rewrite Nat.add_1_r, Rmult_comm, <- Rmult_assoc.
  assert (0 < catalan s) by (apply Rdiv_lt_0_compat; auto using Rmult_lt_0_compat, INR_fact_lt_0).
  assert (0 < INR classes ^ S s) by now apply pow_lt, lt_0_INR.
  pose proof (t_above_zero s). pose proof (pos_INR s).
  eapply direct_line_sound; [| |exact test]; [lia|].
  apply cost_of_splits; [|easy]. split; [auto using Rmult_lt_0_compat, Rdiv_lt_0_compat|].
  eapply above_equal.
  - apply above_scale, above_times; [apply above_scale, above_choose; lia|apply above_power].
  - to_reals. rewrite Q2R_over_t. unfold catalan, C. replace (2 * s - s)%nat with s by lia.
    rewrite Nat.add_1_r, fact_simpl, mult_INR, S_INR.
    pose proof (INR_fact_lt_0 s). pose proof (INR_fact_lt_0 (2 * s)). field; repeat split; lra.
Qed.

(** * Fixed classifiers, and classes *)

Theorem fixed_checker_holds : fixed_checker.
Proof.
  intros n δ k line [Hδ test]%andb_prop. read_test Hδ.
  eapply direct_line_sound; [apply le_n| |exact test].
  split; [easy|]. eapply above_equal; [apply above_rational|]. now to_reals.
Qed.

Lemma share_paid share overall own :
  pays_its_share share overall own = true -> exp (- Q2R own) <= exp (- Q2R overall) * Q2R share.
Proof.
  intros [sign%Q_below_real test]%andb_prop. rewrite RMicromega.Q2R_0 in sign. destruct (Qeq_bool share 1) eqn:one.
  - apply Qeq_bool_eq, Qeq_eqR in one. rewrite one, RMicromega.Q2R_1.
    apply Qle_bool_real in test as [less| ->]; [|lra].
    apply Ropp_lt_contravar, exp_increasing in less. lra.
  - apply (cost_paid _ (Q2R share)) in test.
    + replace (- Q2R own) with (- Q2R overall + - Q2R (own - overall)) by (rewrite Q2R_minus; lra).
      rewrite exp_plus. apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|easy].
    + split; [easy|]. eapply above_equal; [apply above_rational|apply Q2R_inverse].
Qed.

Theorem slices_checker_holds : slices_checker.
Proof.
  intros n L share lines test rows line member. eapply forallb_forall in test; [|exact member].
  apply andb_prop in test as [[few%Nat.leb_le paid]%andb_prop tail]. split; [now apply share_paid|].
  intro level. now apply (check_binomial_sound n).
Qed.

(** * Betting *)

Lemma total_real {A} (l : list A) f : Q2R (Q_total l f) = sum l (fun a => Q2R (f a)).
Proof.
  induction l as [|a l IH]; [apply RMicromega.Q2R_0|].
  change (Q2R (Qred (f a + Q_total l f)) = Q2R (f a) + sum l (fun a => Q2R (f a))). now rewrite Q2R_reduced, Q2R_plus, IH.
Qed.

Lemma supplies_sound losses L p w c portion :
  0 <= Q2R w -> 0 <= Q2R c <= 1 -> Q2R p < 1 -> (forall l, In l losses -> Q2R (fst l) <= 1) ->
  supplies losses (with_exp_below_one L) p w c portion = true ->
  exp (Q2R L) * Q2R portion
  <= Q2R w * product losses (fun l => (1 - Q2R c + Q2R c * (1 - Q2R (fst l)) / (1 - Q2R p)) ^ snd l).
Proof.
  intros Hw Hc Hp range. pose proof (exp_pos (Q2R L)). unfold supplies.
  set (f (l : Q * nat) := (1 - Q2R c + Q2R c * (1 - Q2R (fst l)) / (1 - Q2R p)) ^ snd l).
  destruct (Qle_bool portion 0) eqn:none.
  - intros _. apply Qle_bool_real in none. rewrite RMicromega.Q2R_0 in none.
    enough (0 <= product losses f) by nra.
    induction losses as [|l rest IH]; simpl; [lra|]. apply Rmult_le_pos; [|apply IH; intros; apply range; now right].
    apply pow_le. specialize (range l (or_introl eq_refl)).
    enough (0 <= Q2R c * (1 - Q2R (fst l)) / (1 - Q2R p)) by lra. apply Rle_mult_inv_pos; nra.
  - intros [[sign%Q_below_real signs]%andb_prop test]%andb_prop. rewrite RMicromega.Q2R_0 in sign.
    set (cost := fold_right _ _ _) in test.
    assert (0 < product losses f /\ bounds_above cost (/ product losses f * (Q2R portion / Q2R w))) as [positive above].
    { clear test range. subst cost. induction losses as [|l rest IH]; cbn [product fold_right].
      - split; [lra|]. eapply above_equal; [apply above_rational|]. rewrite Q2R_quotient, Rinv_1. lra.
      - apply andb_prop in signs as [first%Q_below_real [? above]%IH]. rewrite RMicromega.Q2R_0 in first.
        replace (f l) with (Q2R (bet_factor c p (fst l)) ^ snd l).
        2: unfold bet_factor, f; rewrite Q2R_plus, Q2R_mult, Q2R_quotient, !Q2R_minus, RMicromega.Q2R_1; f_equal; field; lra.
        split; [apply Rmult_lt_0_compat; [now apply pow_lt|easy]|].
        eapply above_equal; [apply above_times; [apply above_power|exact above]|].
        rewrite Q2R_inverse, pow_inv, Rinv_mult. ring. }
    apply (times_exp_sound _ _ _ above) in test. rewrite exp_Ropp in test.
    apply (Rmult_lt_compat_l (exp (Q2R L) * (Q2R w * product losses f))) in test;
      [|apply Rmult_lt_0_compat; [easy|now apply Rmult_lt_0_compat]].
    eapply Rle_trans; [right|eapply Rle_trans; [left; exact test|right]]; field; lra.
Qed.

Theorem betting_checker_holds : betting_checker.
Proof.
  intros L share own p bets losses [[[[paid fair]%andb_prop total%Qle_bool_real]%andb_prop range]%andb_prop test]%andb_prop.
  rewrite total_real, RMicromega.Q2R_1 in total. rewrite forallb_forall in fair, range.
  assert (each : forall b, In b bets -> 0 <= Q2R (fst (fst b)) /\ 0 <= Q2R (snd (fst b)) <= 1).
  { intros b [[?%Qle_bool_real ?%Qle_bool_real]%andb_prop ?%Qle_bool_real]%fair%andb_prop.
    now rewrite RMicromega.Q2R_0, RMicromega.Q2R_1 in *. }
  split; [now apply share_paid|]. split; [exact each|]. split; [exact total|]. rewrite <- RMicromega.Q2R_1 at 1.
  destruct (Qle_bool 1 p) eqn:one; [left; now apply Qle_bool_real|right].
  apply Qle_bool_false in one. apply andb_prop in test as [whole%Qle_bool_real all].
  rewrite total_real in whole. rewrite RMicromega.Q2R_1 in one, whole. rewrite forallb_forall in all.
  apply Rle_trans with (sum bets (fun b => exp (Q2R own) * Q2R (snd b))).
  - rewrite sum_mul. pose proof (exp_pos (Q2R own)). nra.
  - apply sum_le. intros b member. apply supplies_sound; [now apply each..|easy| |now apply all].
    intros l ?%range%Qle_bool_real. now rewrite <- RMicromega.Q2R_1.
Qed.

(** * `paper` and `exact` *)

Section Ghost.
  Context (n n' : nat) (Hn : 0 < INR n) (Hn' : 0 < INR n').
  Context (pub_test : nat -> Q -> Q -> bool) (covers : GapTest).
  Context (rank_test : nat -> Move -> bool) (drawn : nat -> R -> nat -> R -> Prop).
  Context (pub_sound : forall m L b δ, pub_test m L b = true -> exp (- Q2R L) <= δ ->
             covers m δ (Q2R b - INR m / INR n)).
  Context (rank_sound : forall m move, 0 < Q2R (move_uniform move) -> rank_test m move = true ->
             drawn m (Q2R (move_l_bar move)) (move_rank move) (Q2R (move_uniform move))).

  Lemma ghost_line_sound cost δ line b :
    is_cost cost δ -> check_ghost_line n' pub_test cost line b = true -> ghost_line n n' covers δ line (Q2R b).
  Proof.
    intros Hcost [[paid covered]%andb_prop lifted%orb_prop]%andb_prop.
    split; [split; [now apply (cost_paid cost)|intro; now apply pub_sound]|].
    destruct lifted as [H|H]; read_test H; (eapply Rle_trans; [|exact H]); [apply Rmin_l|apply Rmin_r].
  Qed.

  Lemma ghost_move_sound m b move :
    check_move n' rank_test m b move = true -> ghost_move n' drawn m (Q2R b) move.
  Proof.
    unfold check_move. rewrite !andb_true_iff. intros [[[[[Hm Hrank] Hb] Hl] HU] test].
    read_test Hm. read_test Hrank. read_test Hb. read_test Hl. read_test HU.
    repeat split; auto.
  Qed.

  Lemma next_cost_sound j rank cost δ :
    is_cost cost δ -> is_cost (next_cost n n' j rank cost) (next_level (t j) (t (S j)) (q n n' rank) δ).
  Proof.
    intros [Hδ above]. pose proof (t_above_zero j). pose proof (t_above_zero (S j)).
    assert (0 < (INR n' / (INR n + INR n')) ^ (rank - 1)) by (apply pow_lt, Rdiv_lt_0_compat; lra).
    unfold next_level, q. split.
    - apply Rmult_lt_0_compat; [|easy]. apply Rmult_lt_0_compat; [now apply Rdiv_lt_0_compat|].
      apply Rmult_lt_0_compat; [apply Rdiv_lt_0_compat; lra|easy].
    - eapply above_equal; [apply above_scale, above_times; [exact above|apply above_power]|].
      to_reals. rewrite !Q2R_over_t, <- (Rinv_div (INR n')), pow_inv. field; repeat split; lra.
  Qed.

  Lemma ghost_from_sound kept steps : forall j cost δ, is_cost cost δ ->
    check_ghost_from n n' pub_test rank_test j cost steps kept = true ->
    ghost_ledger_from n n' covers drawn j δ steps kept.
  Proof.
    induction steps as [|[line move] later IH]; intros j cost δ Hcost; cbn [check_ghost_from].
    - intro test. eexists. eapply ghost_line_sound; eassumption.
    - destruct (_ && _) eqn:test; [|easy]. apply andb_prop in test as [Hline Hmove]. intro rest. split.
      + eexists. split; [eapply ghost_line_sound|apply ghost_move_sound]; eassumption.
      + eapply IH; [|exact rest]. now apply next_cost_sound.
  Qed.
End Ghost.

Lemma first_cost δ runs : Q_below 0 (δ / whole runs) = true ->
  is_cost (up_scale up_one ((4 # 1) / (δ / whole runs))) (first_level (t 0) (Q2R δ / INR runs)).
Proof.
  intro H. read_test H. unfold first_level, t; cbn [INR]. split; [lra|].
  eapply above_equal; [apply above_rational|]. to_reals. set (share := Q2R δ / _) in *. field; lra.
Qed.

Lemma below_uniform x r U :
  bounds_above x r -> 0 < Q2R U -> up_below_one (up_scale x (/ U)) = true -> r <= Q2R U.
Proof.
  intros above HU test. eapply below_one_sound in test; [|apply above_scale, above].
  rewrite Q2R_inverse in test. replace r with (r * / Q2R U * Q2R U) by (field; lra). nra.
Qed.

Lemma geometric_rank_sound m move : 0 < Q2R (move_uniform move) -> geometric_rank_test m move = true ->
  geometric_drawn m (Q2R (move_l_bar move)) (move_rank move) (Q2R (move_uniform move)).
Proof. apply below_uniform. eapply above_equal; [apply above_power|now to_reals]. Qed.

Theorem paper_checker_holds : paper_checker.
Proof.
  intros n n' δ runs steps kept [[[Hn%Nat.ltb_lt Hn'%Nat.ltb_lt]%andb_prop Hδ]%andb_prop test]%andb_prop.
  eapply ghost_from_sound; [now apply lt_0_INR|now apply lt_0_INR| | |apply first_cost, Hδ|exact test].
  - intros m L b level. now apply check_wor_sound.
  - exact geometric_rank_sound.
Qed.

Lemma exact_rank_sound m move : 0 < Q2R (move_uniform move) -> exact_rank_test m move = true ->
  exactly_drawn m (Q2R (move_l_bar move)) (move_rank move) (Q2R (move_uniform move)).
Proof.
  unfold exact_rank_test. set (k := (Qnum _ - _)%Z).
  intros HU [[integer%Pos.eqb_eq Hk%Z.leb_le]%andb_prop tail]%andb_prop. exists (Z.to_nat k). split.
  - unfold Q2R, Rdiv. rewrite integer, Rinv_1, Rmult_1_r, INR_IZR_INZ. f_equal. lia.
  - revert HU tail. apply below_uniform, above_products; [easy| |easy].
    intro i. cbn [exact_survival]. to_reals.
    replace (Z.max 0 _) with (Z.of_nat (Z.to_nat k - i)) by lia. now rewrite <- INR_IZR_INZ, plus_INR.
Qed.

Theorem exact_checker_holds : exact_checker.
Proof.
  intros n n' δ runs steps kept [[[Hn%Nat.ltb_lt Hn'%Nat.ltb_lt]%andb_prop Hδ]%andb_prop test]%andb_prop.
  eapply ghost_from_sound; [now apply lt_0_INR|now apply lt_0_INR| | |apply first_cost, Hδ|exact test].
  - intros m L b level. now apply check_hypergeometric_sound.
  - exact exact_rank_sound.
Qed.

Theorem confirmed_checker_holds : confirmed_checker.
Proof.
  intros n n' δ runs steps kept [[[Hn%Nat.ltb_lt Hn'%Nat.ltb_lt]%andb_prop Hδ]%andb_prop test]%andb_prop.
  eapply ghost_from_sound; [now apply lt_0_INR|now apply lt_0_INR| | |apply first_cost, Hδ|exact test].
  - intros m L b level. now apply check_hypergeometric_sound.
  - exact geometric_rank_sound.
Qed.
