(** Lemma A of docs/proofs/trees.md. Each node chooses among options whose weights sum to at most 1, and both may
    depend on the points that reach it. So the ways to fill one shape weigh at most 1, and there are Cat(s)
    shapes. *)

Require Export TreeShapes WeightedUnion.
Require Import Measure.

Lemma tree_step_weight_positive s : 0 < t s.
Proof. pose proof (pos_INR s); apply Rdiv_lt_0_compat; nra. Qed.

Lemma frame_weight_positive {Split} C allowed (T : Tree Split) s :
  is_tree C allowed T -> 0 < frame_weight C s.
Proof.
  intro valid; assert (0 < C)%nat by (induction T; simpl in valid; [lia|tauto]).
  apply Rdiv_lt_0_compat; [|now apply pow_lt, lt_0_INR].
  apply Rdiv_lt_0_compat; [apply tree_step_weight_positive|apply catalan_positive].
Qed.

Lemma count_times_inverse k : INR k * / INR k <= 1.
Proof. destruct (Req_dec (INR k) 0) as [->|]; [lra|right; now field]. Qed.

Lemma product_over_app (f : nat -> R) l l' :
  fold_right (fun k p => f k * p) 1 (l ++ l')
  = fold_right (fun k p => f k * p) 1 l * fold_right (fun k p => f k * p) 1 l'.
Proof. induction l; simpl; [|rewrite IHl]; lra. Qed.

Section LemmaA.
  (** A node's [Site] is what its options depend on, and [child σ side] gives the site below it. *)
  Context {Split Site : Type} (C : nat) (child : Split -> bool -> Site -> Site).
  Context (options : Site -> list Split) (price : Site -> Split -> R).
  Hypothesis price_nonnegative : forall A σ, 0 <= price A σ.
  Hypothesis price_total : forall A, sum (options A) (price A) <= 1.

  Fixpoint from_options (A : Site) (T : Tree Split) : Prop :=
    match T with
    | Leaf class => (class < C)%nat
    | Node σ l r => In σ (options A) /\ from_options (child σ true A) l /\ from_options (child σ false A) r
    end.

  (** The product of the weights of all the choices, at the splits and at the leaves. *)
  Fixpoint choice_product (A : Site) (T : Tree Split) : R :=
    match T with
    | Leaf _ => / INR C
    | Node σ l r => price A σ * (choice_product (child σ true A) l * choice_product (child σ false A) r)
    end.

  Definition tree_weight (A : Site) (T : Tree Split) : R :=
    t (tree_size T) / catalan (tree_size T) * choice_product A T.

  Fixpoint fillings (A : Site) (shape : Tree unit) : list (Tree Split) :=
    match shape with
    | Leaf _ => map Leaf (seq 0 C)
    | Node _ l r =>
        flat_map (fun σ => flat_map (fun L => map (Node σ L) (fillings (child σ false A) r))
                             (fillings (child σ true A) l)) (options A)
    end.

  Lemma choice_product_nonnegative T : forall A, 0 <= choice_product A T.
  Proof. induction T; intro A; simpl; auto using inv_pos, Rmult_le_pos. Qed.

  Lemma fillings_complete T : forall A, from_options A T -> In T (fillings A (shape_of T)).
  Proof.
    induction T as [class|σ l IHl r IHr]; simpl; intros A valid; [apply in_map, in_seq; lia|].
    destruct valid as (? & ? & ?).
    apply in_flat_map; exists σ; split; [easy|].
    apply in_flat_map; exists l; auto using in_map.
  Qed.

  Lemma fillings_total shape : forall A, sum (fillings A shape) (choice_product A) <= 1.
  Proof.
    induction shape as [|[] l IHl r IHr]; intro A; simpl.
    - rewrite sum_of_map; simpl; rewrite sum_const, seq_length; apply count_times_inverse.
    - rewrite sum_of_flat_map; eapply Rle_trans; [|apply (price_total A)].
      apply sum_le; intros σ _; rewrite sum_of_flat_map.
      specialize (IHl (child σ true A)); specialize (IHr (child σ false A)).
      pose proof (price_nonnegative A σ).
      eapply Rle_trans; [apply (sum_le _ _ (fun L => price A σ * choice_product (child σ true A) L))|].
      + intros L _; rewrite sum_of_map; simpl; rewrite !sum_mul.
        pose proof (choice_product_nonnegative L (child σ true A)).
        apply Rmult_le_compat_l; [easy|nra].
      + rewrite sum_mul; nra.
  Qed.

  Theorem trees_of_one_size A trees s : NoDup trees -> (forall T, In T trees -> from_options A T) ->
    (forall T, In T trees -> tree_size T = s) -> sum trees (tree_weight A) <= t s.
  Proof.
    intros distinct valid size; destruct (shapes_are_catalan Split s) as (shapes & count & complete).
    pose proof (catalan_positive s); pose proof (tree_step_weight_positive s).
    rewrite (sum_agree _ _ (fun T => t s / catalan s * choice_product A T)), sum_mul
      by (intros T member; now rewrite <- (size T member)).
    apply Rle_trans with (t s / catalan s * sum shapes (fun _ => 1));
      [|rewrite sum_const, count; right; field; lra].
    apply Rmult_le_compat_l; [left; now apply Rdiv_lt_0_compat|].
    apply Rle_trans with (sum (flat_map (fillings A) shapes) (choice_product A)).
    - apply sum_over_subset; [intro; apply choice_product_nonnegative|easy|].
      intros T member; apply in_flat_map; exists (shape_of T); auto using fillings_complete.
    - rewrite sum_of_flat_map; apply sum_le; intros; apply fillings_total.
  Qed.

  Theorem trees_of_all_sizes A trees : NoDup trees -> (forall T, In T trees -> from_options A T) ->
    sum trees (tree_weight A) <= 1.
  Proof.
    intros distinct valid; apply (sum_by_size tree_size _ _ t); [intro s|apply t_total].
    apply trees_of_one_size; [now apply NoDup_filter| |]; intros T [? ?%Nat.eqb_eq]%filter_In; auto.
  Qed.
End LemmaA.

(** The weight, with the leaves' factors moved into the frame's. *)
Lemma frame_times_splits C s splits :
  frame_weight C s * splits = t s / catalan s * (splits * (/ INR C) ^ (s + 1)).
Proof. unfold frame_weight, Rdiv; rewrite pow_inv; ring. Qed.

Lemma leaves_of_node {Split} (σ : Split) l r x :
  x ^ (tree_size (Node σ l r) + 1) = x ^ (tree_size l + 1) * x ^ (tree_size r + 1).
Proof. rewrite <- pow_add, node_size; f_equal; lia. Qed.
