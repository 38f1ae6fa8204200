(** Uhlmann's inequality and Lemma 3. Given the training set and the draws, the test errors are binomial, so
    the test set shows the true gap, less 1/n′, at least half the time. And the two samples are a random
    split of one. *)

From Coq Require Import Classical.
Require Export S5_Lift ListSums Splitting.

Theorem uhlmann_median_holds : uhlmann_median.
Proof.
  intros n' p Hp; unfold Pr.
  rewrite (Bin_ext n' p _ (fun B => ind (ltb (INR n' * p - 1) (INR B)))) by (intros; apply indicator_lt).
  pose proof (binomial_median n' p Hp); lra.
Qed.

Lemma test_rate_median {Z} (D : Distribution Z) wrong n' : (0 < n')%nat ->
  1 <= 2 * Pr (iid D n') (fun test => risk D wrong - 1 / INR n' < error_rate wrong test).
Proof.
  intro Hn'; apply lt_0_INR in Hn'.
  eapply Rle_trans; [apply (uhlmann_median_holds n' _ (risk01 D wrong))|].
  apply Rmult_le_compat_l; [lra|].
  unfold Pr; rewrite <- cnt_binomial.
  apply iid_le; intros test size; apply indicator_le; intro many.
  unfold error_rate; rewrite size.
  apply Rmult_lt_reg_r with (INR n'); [easy|].
  field_simplify; lra.
Qed.

(** If an event implies another whenever the test set shows the risk, less 1/n′, it is at most twice as
    likely. *)
Lemma symmetrization {Z C Ω'} (wrong : C -> Z -> bool) (coins : Law Ω') L n n' D
    (fails : list Z * Ω' -> Prop) (shown : list Z * list Z * Ω' -> Prop) :
  IsLaw coins -> (0 < n')%nat ->
  (forall train test ω', fails (train, ω') ->
     true_gap wrong L D train ω' - 1 / INR n' < ghost_gap wrong L train test ω' ->
     shown (train, test, ω')) ->
  Pr (iid_training coins n D) fails <= 2 * Pr (with_coins coins (two_samples n n' D)) shown.
Proof.
  intros law Hn' implies.
  unfold Pr, iid_training, with_coins, two_samples; cbn [draw certainly].
  rewrite <- (mean_mul (E:=iid D n)); apply mean_le; intro train.
  rewrite <- (iid_swap D coins n' (fun ω' test => indicator (shown (train, test, ω')))).
  rewrite <- (mean_mul (E:=coins)); apply mean_le; intro ω'.
  destruct (classic (fails (train, ω'))) as [failure|success].
  - rewrite indicator_true by easy.
    eapply Rle_trans; [apply (test_rate_median D (wrong (L train ω')) n' Hn')|].
    apply Rmult_le_compat_l; [lra|].
    apply (mean_le (E:=iid D n')); intro test; apply indicator_le; intro shows.
    apply implies; [easy|unfold true_gap, ghost_gap; lra].
  - rewrite indicator_false by easy.
    apply Rmult_le_pos; [lra|].
    apply mean_at_least; intro; apply indicator01.
Qed.

Theorem uhlmann_holds : uhlmann.
Proof.
  intros Z C Ω' wrong coins L n n' D ε law Hn'.
  apply (symmetrization wrong coins L); [easy..|].
  intros; lra.
Qed.

(** Lists over which every function has one sum are the same up to order. *)
Lemma same_sums_permutation {Z} (z : list Z) : forall z', (forall h, sum z h = sum z' h) -> Permutation z z'.
Proof.
  induction z as [|x z IH]; intros z' same.
  - specialize (same (fun _ => 1)); rewrite !sum_const, !Rmult_1_r in same.
    apply INR_eq in same; now destruct z'.
  - destruct (classic (In x z')) as [member|absent].
    + apply in_split in member as (before & after & ->).
      apply Permutation_cons_app, IH; intro h.
      specialize (same h); rewrite sum_of_app in *; simpl in same; lra.
    + specialize (same (fun y => indicator (y = x))); simpl in same.
      rewrite indicator_true, (sum_agree z' _ (fun _ => 0)), sum_const in same; [| |easy].
      * pose proof (sum_pos z (fun y => indicator (y = x)) (fun _ => proj1 (indicator01 _))); lra.
      * intros y member; apply indicator_false; now intros ->.
Qed.

Lemma split_le_part {Z} (z : list Z) n n' f g : length z = (n + n')%nat ->
  (forall train test, is_part_of n n' train z -> f (train, test) <= g (train, test)) ->
  random_split z n f <= random_split z n g.
Proof.
  intros size H; apply (split_le_sized z n n'); [easy|].
  intros train test same ? ?; apply H; exists test; repeat split; [easy..|].
  apply same_sums_permutation; intro h; now rewrite sum_of_app.
Qed.

Theorem lemma_3_holds : lemma_3.
Proof.
  intros Z C Ω' wrong coins L n n' D G_z δ law Hn' pubs.
  set (shown := fun '(train, test, ω') =>
         forall z, is_part_of n n' train z -> G_z z train ω' < ghost_gap wrong L train test ω').
  eapply Rle_trans; [apply (symmetrization wrong coins L n n' D _ shown law Hn')|].
  { intros train test ω' failure shows z part; specialize (failure z part); lra. }
  apply Rmult_le_compat_l; [lra|].
  unfold Pr, with_coins, two_samples; cbn [draw certainly].
  rewrite <- (exchangeable D (n + n') n n' (fun s => coins (fun ω' => indicator (shown (s, ω'))))) by easy.
  rewrite <- (mean_const (E:=iid D (n + n')) δ); apply iid_le; intros z size.
  eapply Rle_trans; [|exact (pubs z size)].
  apply (split_le_part z n n'); [easy|]; intros train test part.
  apply (mean_le (E:=coins)); intro ω'; apply indicator_le; intro all; now apply all.
Qed.
