(** Method binned. Given the pilot, the counted rows are independent draws and each tree is a fixed
    classifier. The trees weigh at most 1 by Lemma A, so Lemma 2 applies. *)

Require Import TreeWeights IidGapValue PaperPubs.

Section Cuts.
  Context {X : Type} (C : nat) (bins : Bins X).

  Let all_cuts (_ : unit) :=
    flat_map (fun column => map (pair column) (seq 0 (cuts_in bins column))) (seq 0 (bin_columns bins)).
  Let price (_ : unit) (σ : nat * nat) := binned_split (bin_columns bins) (cuts_in bins (fst σ)).
  Let child (_ : nat * nat) (_ : bool) (_ : unit) := tt.

  Lemma cut_price_nonnegative A σ : 0 <= price A σ.
  Proof. unfold price, binned_split, Rdiv; rewrite <- mult_INR, Rmult_1_l; apply inv_pos. Qed.

  Lemma cut_price_total A : sum (all_cuts A) (price A) <= 1.
  Proof.
    unfold all_cuts, price, binned_split; rewrite sum_of_flat_map.
    eapply Rle_trans; [apply (sum_le _ _ (fun _ => / INR (bin_columns bins)))|].
    - intros column _; rewrite sum_of_map; simpl; rewrite sum_const, seq_length.
      pose proof (count_times_inverse (cuts_in bins column)); pose proof (inv_pos (bin_columns bins)).
      unfold Rdiv; rewrite Rinv_mult; nra.
    - rewrite sum_const, seq_length; apply count_times_inverse.
  Qed.

  Lemma cuts_are_options T : is_tree C (is_cut bins) T -> from_options C child all_cuts tt T.
  Proof.
    induction T as [|[column cut] l IHl r IHr]; simpl; [easy|].
    intros ([? ?] & ? & ?); simpl in *; split; [|auto].
    apply in_flat_map; exists column; split; [|apply in_map]; apply in_seq; lia.
  Qed.

  Lemma binned_is_tree_weight T : binned_tree_weight C bins T = tree_weight C child price tt T.
  Proof.
    unfold binned_tree_weight, binned_weight, tree_weight; rewrite map_length, frame_times_splits.
    fold (tree_size T); f_equal.
    induction T as [|σ l IHl r IHr]; [simpl; lra|].
    rewrite leaves_of_node; cbn [splits_of map fold_right choice_product].
    change (child _ _ _) with tt; rewrite map_app, product_over_app, <- IHl, <- IHr; unfold price; ring.
  Qed.

  Lemma binned_weight_positive T : is_tree C (is_cut bins) T -> 0 < binned_tree_weight C bins T.
  Proof.
    intro valid; apply Rmult_lt_0_compat; [eapply frame_weight_positive, valid|].
    induction T as [|σ l IHl r IHr]; simpl; [lra|].
    destruct valid as ([? ?] & ? & ?); rewrite map_app, product_over_app.
    apply Rmult_lt_0_compat; [|apply Rmult_lt_0_compat; auto].
    apply Rdiv_lt_0_compat; [lra|apply Rmult_lt_0_compat; apply lt_0_INR; lia].
  Qed.
End Cuts.

Theorem tree_binned_weights_holds : tree_binned_weights.
Proof.
  intros X C bins trees distinct valid.
  rewrite (sum_agree _ _ _ (fun T _ => binned_is_tree_weight C bins T)).
  split; [eapply trees_of_all_sizes|intros s size; eapply trees_of_one_size];
    try apply cut_price_total; try apply cut_price_nonnegative; auto using cuts_are_options.
Qed.

Theorem tree_binned_weights_instance_holds : tree_binned_weights_instance.
Proof.
  split; [repeat constructor; simpl; intuition discriminate|].
  intros T [<-|[<-|[]]]; unfold is_cut; simpl; repeat split; lia.
Qed.

Theorem tree_binned_holds : tree_binned.
Proof.
  intros X D C k n G bins levels δ (pub & Hδ & rounded).
  unfold Pr, draw; rewrite (exchangeable D (k + n) k n) by easy.
  apply mean_at_most; intro pilot; specialize (rounded pilot).
  set (wrong := tree_wrong (cut_left (bins pilot))).
  set (valid := is_tree C (is_cut (bins pilot))) in *.
  assert (total : forall l, NoDup l -> (forall T, In T l -> valid T) -> sum l (levels pilot) <= δ).
  { intros l distinct all; destruct (tree_binned_weights_holds X C (bins pilot) l distinct all) as [light _].
    apply Rle_trans with (sum l (fun T => δ * binned_tree_weight C (bins pilot) T)); [|rewrite sum_mul; nra].
    apply sum_le; intros T member; specialize (rounded T (all T member)); lra. }
  set (short T m := G m (levels pilot T) < risk D (wrong T) - INR m / INR n).
  eapply Rle_trans; [|apply (weighted_union (iid D n) valid (levels pilot)
                               (fun T counted => short T (errors (wrong T) counted)) δ (finite_iid D n))].
  - apply (Pr_le (iid D n)); intros counted (T & B & ? & reported & ?); exists T; split; [easy|].
    pose proof (risk01 D (wrong T)).
    unfold short, binned_bound, Rmin in *; destruct Rle_dec in reported; lra.
  - intros T HT; unfold Pr; rewrite (cnt_binomial D (wrong T) n (fun m => indicator (short T m))).
    apply pub; [apply risk01|split; [now apply rounded|]].
    enough (sum [T] (levels pilot) <= δ) by (simpl in *; lra).
    apply total; [now repeat constructor|now intros ? [<-|[]]].
  - exact total.
Qed.

Theorem tree_binned_instance_holds : tree_binned_instance.
Proof.
  cbv delta [tree_binned_instance]; intros bins levels pilot T counted; split; [|split].
  - split; [apply g_iid_holds; lia|]; split; [lra|].
    intros any tree positive%binned_weight_positive; unfold levels; lra.
  - unfold T, is_tree, is_cut; simpl; lia.
  - change (errors _ _) with O.
    replace (levels pilot T) with (1 / 960).
    2: unfold levels, binned_tree_weight, binned_weight, frame_weight, binned_split, catalan, t;
         simpl; field.
    eapply Rle_lt_trans; [apply Rmin_r|].
    enough (G_IID 200 O (1 / 960) < 1 / 5) by (change (INR 0) with 0; lra).
    apply (G_IID_below _ _ _ 10); rewrite ?INR_IZR_INZ; simpl; lra.
Qed.
