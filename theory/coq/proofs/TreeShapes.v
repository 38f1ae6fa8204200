(** There are at most Cat(s) shapes with s splits. A list of k shapes starts with a leaf, or with a split
    that can be removed to leave k + 1 shapes. That recursion lists them all, and gives the ballot
    numbers. *)

Require Export ListSums Extension_Trees.

Fixpoint shape_of {Split} (T : Tree Split) : Tree unit :=
  match T with Leaf _ => Leaf 0 | Node _ l r => Node tt (shape_of l) (shape_of r) end.

Lemma node_size {Split} (σ : Split) l r : tree_size (Node σ l r) = S (tree_size l + tree_size r).
Proof. unfold tree_size; simpl; now rewrite app_length. Qed.

Definition join_first_two (forest : list (Tree unit)) : list (Tree unit) :=
  match forest with l :: r :: rest => Node tt l r :: rest | _ => [] end.

(** The lists of k shapes with s splits in all. *)
Fixpoint forests (s : nat) : nat -> list (list (Tree unit)) :=
  fix of_length k :=
    match k with
    | O => match s with O => [[]] | S _ => [] end
    | S k => map (cons (Leaf 0)) (of_length k)
             ++ match s with O => [] | S s => map join_first_two (forests s (S (S k))) end
    end.

Lemma forests_step s k : forests s (S k) =
  map (cons (Leaf 0)) (forests s k)
  ++ match s with O => [] | S s => map join_first_two (forests s (S (S k))) end.
Proof. now destruct s. Qed.

Lemma forests_complete {Split} s : forall trees : list (Tree Split),
  list_sum (map tree_size trees) = s -> In (map shape_of trees) (forests s (length trees)).
Proof.
  induction s as [s IHs] using lt_wf_ind.
  induction trees as [|[class|σ l r] rest IH]; cbn [map length]; intro size.
  - subst s; now left.
  - rewrite forests_step; apply in_or_app; left; now apply in_map, IH.
  - rewrite node_size in size; destruct s as [|s]; [easy|].
    rewrite forests_step; apply in_or_app; right.
    apply (in_map join_first_two _ (map shape_of (l :: r :: rest))), (IHs s (le_n _) (l :: r :: rest)).
    simpl in *; lia.
Qed.

Lemma forests_count s : forall k,
  (length (forests s (S k)) * fact s * fact (s + S k) = S k * fact (2 * s + k))%nat.
Proof.
  induction s as [|s IHs]; intro k.
  - enough (one : forall k, length (forests 0 k) = 1%nat) by (rewrite one; simpl; lia).
    intro i; induction i as [|i IH]; [easy|now rewrite forests_step, app_nil_r, map_length].
  - induction k as [|k IH]; rewrite forests_step, app_length, !map_length.
    + specialize (IHs 1%nat); change (length (forests (S s) 0)) with O.
      replace (S s + 1)%nat with (s + 2)%nat by lia.
      replace (2 * S s + 0)%nat with (S (2 * s + 1)) by lia.
      rewrite !fact_simpl; apply (f_equal (Nat.mul (S s))) in IHs; lia.
    + specialize (IHs (S (S k))).
      replace (s + S (S (S k)))%nat with (S (S s + S k)) in IHs by lia.
      replace (2 * s + S (S k))%nat with (2 * S s + k)%nat in IHs by lia.
      rewrite (Nat.add_succ_r (S s) (S k)), (Nat.add_succ_r (2 * S s) k), !fact_simpl in *.
      apply (f_equal (Nat.mul (S s))) in IHs; apply (f_equal (Nat.mul (S (S s + S k)))) in IH; lia.
Qed.

Lemma catalan_positive s : 0 < catalan s.
Proof. apply Rdiv_lt_0_compat; [|apply Rmult_lt_0_compat]; apply INR_fact_lt_0. Qed.

Theorem shapes_are_catalan Split s : exists shapes,
  INR (length shapes) = catalan s /\ forall T : Tree Split, tree_size T = s -> In (shape_of T) shapes.
Proof.
  exists (map (hd (Leaf 0)) (forests s 1)); split.
  - pose proof (forests_count s 0) as count; rewrite Nat.add_0_r, Nat.mul_1_l in count.
    unfold catalan; rewrite map_length, <- count, !mult_INR; field; split; apply INR_fact_neq_0.
  - intros T size; apply (in_map (hd (Leaf 0)) _ (map shape_of [T])), (forests_complete s [T]); simpl; lia.
Qed.
